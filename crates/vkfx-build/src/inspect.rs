//! What a compiled module asks of a device.

use std::collections::HashMap;

use vkfx_param::abi;
use vkfx_param::compiled::Group;
use vkfx_param::spirv::{self, SPEC_ID, instructions, op, storage};

const LOCAL_SIZE: u32 = 17;
const BINDING: u32 = 33;
/// Those that every device of vkfx's has: matrices, shaders, image queries, storing without a
/// format, and basic subgroup operations.
const CAPABILITIES: [u32; 5] = [0, 1, 50, 56, 61];
/// What GLSL calls those that users are likeliest to ask for.
const REFUSED: [(std::ops::RangeInclusive<u32>, &str); 4] = [
    (10..=10, "`double`"),
    (9..=9, "16-bit floats"),
    (11..=11, "64-bit integers"),
    (62..=68, "subgroup operations"),
];
/// The image operand that only names a level.
const LOD: u32 = 2;
/// Beyond this, drivers run out of stack or of patience.
const MAX_VARIABLE_BYTES: u64 = 1 << 20;

pub fn group(module: &[u32]) -> Group {
    let size = instructions(module).find_map(|(opcode, words)| match (opcode, words) {
        (op::EXECUTION_MODE, &[_, _, LOCAL_SIZE, x, y, z]) => Some([x, y, z]),
        _ => None,
    });
    let shared_bytes = bytes_in(module, &[storage::WORKGROUP]).try_into().unwrap_or(u32::MAX);
    Group { size: size.unwrap_or([1; 3]), shared_bytes }
}

/// Refuses an instruction that the engine's linker would drop or garble.
pub fn check_linkable(module: &[u32]) -> Result<(), String> {
    match instructions(module).find(|&(opcode, _)| !spirv::is_known(opcode)) {
        Some((opcode, _)) => {
            Err(format!("it needs SPIR-V's opcode {opcode}, which vkfx cannot link"))
        }
        None => Ok(()),
    }
}

/// Refuses what glslang accepts, but would be invalid with vkfx's features and samplers, or has
/// more than the `bindings` that were declared for it.
pub fn check(module: &[u32], bindings: &[u32]) -> Result<(), String> {
    if !binds_only(module, bindings) {
        return Err("it declares a binding or a specialization constant of its own".into());
    }
    let lacking = |what| Err(format!("it uses {what}, which not every device has"));
    for (opcode, words) in instructions(module) {
        match (opcode, words) {
            (op::CAPABILITY, &[_, wanted]) if !CAPABILITIES.contains(&wanted) => {
                let known = REFUSED.iter().find(|(numbers, _)| numbers.contains(&wanted));
                return lacking(
                    known.map_or(format!("SPIR-V capability {wanted}"), |(_, name)| (*name).into()),
                );
            }
            (op::EXTENSION, _) => return lacking("an extension".into()),
            (op::IMAGE_SAMPLE_EXPLICIT_LOD, &[_, _, _, _, _, LOD, _]) | (op::IMAGE_FETCH, _) => {}
            (op::IMAGE_SAMPLE_IMPLICIT_LOD..=op::IMAGE_GATHER, _) => {
                return Err("samplers take pixels, and no bias, offset, gradient, projection or \
                            gather; use `fetch` or `sample_clamped`"
                    .into());
            }
            _ => {}
        }
    }
    if bytes_in(module, &[storage::PRIVATE, storage::FUNCTION]) > MAX_VARIABLE_BYTES {
        return Err(format!(
            "its variables are over the limit of {} MiB",
            MAX_VARIABLE_BYTES >> 20
        ));
    }
    Ok(())
}

/// glslang keeps every binding that is declared, whether it is used or not.
fn binds_only(module: &[u32], expected: &[u32]) -> bool {
    let mut bindings = Vec::new();
    for (opcode, words) in instructions(module) {
        match (opcode, words) {
            (op::DECORATE, &[_, _, BINDING, number]) => bindings.push(number),
            (op::DECORATE, &[_, _, SPEC_ID, id]) if (id as usize) < abi::MAX_KERNEL_CONSTANTS => {
                return false;
            }
            (op::VARIABLE, &[_, _, _, storage::PUSH_CONSTANT]) => return false,
            _ => {}
        }
    }
    bindings.sort_unstable();
    bindings == expected
}

/// The size of all variables in these storage classes, without padding.
fn bytes_in(module: &[u32], classes: &[u32]) -> u64 {
    // A type's size, that of what a pointer points to, or a constant's value.
    let mut numbers: HashMap<u32, u64> = HashMap::new();
    let mut total = 0_u64;
    for (opcode, words) in instructions(module) {
        let of = |id: &u32| numbers.get(id).copied().unwrap_or(1);
        let (id, number) = match (opcode, &words[1..]) {
            (op::TYPE_BOOL..=op::TYPE_FLOAT, [id, ..]) => (id, 4),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, [id, part, count]) => {
                (id, of(part) * u64::from(*count))
            }
            (op::TYPE_ARRAY, [id, element, length]) => (id, of(element).saturating_mul(of(length))),
            (op::TYPE_STRUCT, [id, members @ ..]) => {
                (id, members.iter().map(of).fold(0, u64::saturating_add))
            }
            (op::TYPE_POINTER, [id, _, pointee]) => (id, of(pointee)),
            (op::CONSTANT, [_, id, value]) => (id, (*value).into()),
            (op::VARIABLE, [pointer, _, class, ..]) if classes.contains(class) => {
                total = total.saturating_add(of(pointer));
                continue;
            }
            _ => continue,
        };
        numbers.insert(*id, number);
    }
    total
}
