//! What a compiled module asks of a device.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use vkfx_ir::spirv::{
    self, Capability, Decoration, ExecutionMode, ImageOperands, Op, StorageClass, instructions,
};
use vkfx_ir::{Workgroup, abi};

// These enum values are plain words here, so that patterns can match operands against them.
const LOCAL_SIZE: u32 = ExecutionMode::LocalSize as u32;
const BINDING: u32 = Decoration::Binding as u32;
const SPEC_ID: u32 = Decoration::SpecId as u32;
const PUSH_CONSTANT: u32 = StorageClass::PushConstant as u32;
const LOD: u32 = ImageOperands::LOD.bits();

/// Every instruction that reads through a sampler.
const SAMPLING: RangeInclusive<Op> = Op::ImageSampleImplicitLod..=Op::ImageGather;
/// With more private and function-local data than this, drivers overflow their stack or take too long.
const MAX_VARIABLE_BYTES: u64 = 1 << 20;

/// The size and the shared memory of a compute shader's workgroups.
pub fn workgroup(module: &[u32]) -> Workgroup {
    let size = instructions(module).find_map(|(opcode, words)| match (opcode, words) {
        (Op::ExecutionMode, &[_, _, LOCAL_SIZE, x, y, z]) => Some([x, y, z]),
        _ => None,
    });
    let shared_bytes = bytes_in(module, &[StorageClass::Workgroup]).try_into().unwrap_or(u32::MAX);
    Workgroup { size: size.unwrap_or([1; 3]), shared_bytes }
}

/// Refuses an instruction that the engine's linker would drop or garble.
pub fn check_linkable(module: &[u32]) -> Result<(), String> {
    spirv::unlinkable_opcode(module).map_or(Ok(()), |opcode| {
        Err(format!("it needs SPIR-V's opcode {opcode}, which vkfx cannot link"))
    })
}

/// Refuses a module that glslang accepts but that would be invalid with vkfx's device features and
/// samplers, or that has bindings other than `bindings`.
pub fn check(module: &[u32], bindings: &[u32]) -> Result<(), String> {
    if !binds_only(module, bindings) {
        return Err("it declares a binding or a specialization constant of its own".into());
    }
    let lacking = |what| Err(format!("it uses {what}, which not every device has"));
    for (opcode, words) in instructions(module) {
        match (opcode, words) {
            (Op::Capability, &[_, number]) if let Some(feature) = optional_feature(number) => {
                return lacking(feature);
            }
            (Op::Extension, _) => return lacking("an extension".into()),
            (Op::ImageSampleExplicitLod, &[_, _, _, _, _, LOD, _]) | (Op::ImageFetch, _) => {}
            _ if SAMPLING.contains(&opcode) => {
                return Err("samplers take pixels, and no bias, offset, gradient, projection or \
                            gather; use `fetch` or `sample_clamped`"
                    .into());
            }
            _ => {}
        }
    }
    if bytes_in(module, &[StorageClass::Private, StorageClass::Function]) > MAX_VARIABLE_BYTES {
        return Err(format!(
            "its variables are over the limit of {} MiB",
            MAX_VARIABLE_BYTES >> 20
        ));
    }
    Ok(())
}

/// Describes a SPIR-V capability in GLSL terms, or returns `None` if every device that runs vkfx has it.
fn optional_feature(number: u32) -> Option<String> {
    use Capability::*;
    Some(match Capability::from_u32(number) {
        Some(Matrix | Shader | ImageQuery | StorageImageWriteWithoutFormat | GroupNonUniform) => {
            return None;
        }
        Some(Float64) => "`double`".into(),
        Some(Float16) => "16-bit floats".into(),
        Some(Int64) => "64-bit integers".into(),
        Some(other) if (GroupNonUniformVote..=GroupNonUniformQuad).contains(&other) => {
            "subgroup operations".into()
        }
        _ => format!("SPIR-V capability {number}"),
    })
}

/// Whether the module has exactly the `expected` bindings, and no push constants or kernel specialization
/// constants. An exact match works because glslang keeps every declared binding, used or not.
fn binds_only(module: &[u32], expected: &[u32]) -> bool {
    let mut bindings = Vec::new();
    for (opcode, words) in instructions(module) {
        match (opcode, words) {
            (Op::Decorate, &[_, _, BINDING, number]) => bindings.push(number),
            (Op::Decorate, &[_, _, SPEC_ID, id]) if (id as usize) < abi::MAX_KERNEL_CONSTANTS => {
                return false;
            }
            (Op::Variable, &[_, _, _, PUSH_CONSTANT]) => return false,
            _ => {}
        }
    }
    bindings.sort_unstable();
    bindings == expected
}

/// The size of all variables in these storage classes, without padding.
fn bytes_in(module: &[u32], classes: &[StorageClass]) -> u64 {
    // By result ID: the size of a type, the size of a pointer's pointee, or the value of a constant.
    let mut numbers: HashMap<u32, u64> = HashMap::new();
    let mut total = 0_u64;
    for (opcode, words) in instructions(module) {
        let of = |id: &u32| numbers.get(id).copied().unwrap_or(1);
        let (id, number) = match (opcode, &words[1..]) {
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, [id, ..]) => (id, 4),
            (Op::TypeVector | Op::TypeMatrix, [id, part, count]) => {
                (id, of(part) * u64::from(*count))
            }
            (Op::TypeArray, [id, element, length]) => (id, of(element).saturating_mul(of(length))),
            (Op::TypeStruct, [id, members @ ..]) => {
                (id, members.iter().map(of).fold(0, u64::saturating_add))
            }
            (Op::TypePointer, [id, _, pointee]) => (id, of(pointee)),
            (Op::Constant, [_, id, value]) => (id, (*value).into()),
            (Op::Variable, [pointer, _, class, ..])
                if classes.iter().any(|&c| c as u32 == *class) =>
            {
                total = total.saturating_add(of(pointer));
                continue;
            }
            _ => continue,
        };
        numbers.insert(*id, number);
    }
    total
}
