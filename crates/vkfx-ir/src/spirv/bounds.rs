//! Keeps an untrusted shader's indices inside their arrays.
//!
//! `robustBufferAccess` would cover only the uniform block, and a host need not enable it. So every
//! dynamic index, in an access chain or into a vector, is replaced by the unsigned minimum of itself
//! and the last valid index. Being unsigned, the minimum also catches negative indices.

use ::spirv::GlslStd450Op;
use rustc_hash::FxHashMap;

use super::{HEADER_WORDS, ID_BOUND, Op, StorageClass, assemble, instructions};

/// The name of the instruction set that has `UMin`, as a string operand.
const GLSL_STD: [u32; 4] =
    [u32::from_le_bytes(*b"GLSL"), u32::from_le_bytes(*b".std"), u32::from_le_bytes(*b".450"), 0];
const U_MIN: u32 = GlslStd450Op::UMin as u32;
/// The storage class of samplers. Arrays of samplers may be indexed only by constants, so they need no
/// clamping.
const UNIFORM_CONSTANT: u32 = StorageClass::UniformConstant as u32;

/// What the clamper needs to know about a type. `Repeated` is a vector, a matrix or an array.
enum Shape<'m> {
    Repeated { element: u32, length: u32 },
    Struct(&'m [u32]),
    Pointer(u32),
}

/// Rewrites a module in one pass over its instructions. All the maps are keyed by ID.
#[derive(Default)]
struct Clamper<'m> {
    types: FxHashMap<u32, Shape<'m>>,
    constants: FxHashMap<u32, u32>,
    /// The type that each pointer points to.
    pointees: FxHashMap<u32, u32>,
    /// The length of each value that is a vector, a matrix or an array.
    lengths: FxHashMap<u32, u32>,
    /// The ID of the `GLSL.std.450` import, which is added if the module has none.
    glsl_std: Option<u32>,
    /// The ID of the 32-bit unsigned integer type, which is added when it is first needed.
    uint: Option<u32>,
    next_id: u32,
    /// The output, up to the first function. It is kept apart from `code` so that constants can still be
    /// added while the functions are rewritten.
    declarations: Vec<u32>,
    code: Vec<u32>,
}

/// Returns a copy of a valid module in which every dynamic index is clamped to its array's bounds.
pub fn clamp_indices(module: &[u32]) -> Vec<u32> {
    let declarations = module[..HEADER_WORDS].into();
    let mut clamper = Clamper { next_id: module[ID_BOUND], declarations, ..Default::default() };
    instructions(module).for_each(|(opcode, words)| clamper.take(opcode, &words[1..]));
    clamper.declarations[ID_BOUND] = clamper.next_id;
    [clamper.declarations, clamper.code].concat()
}

impl<'m> Clamper<'m> {
    fn take(&mut self, opcode: Op, operands: &'m [u32]) {
        self.learn(opcode, operands);
        if let Op::AccessChain | Op::InBoundsAccessChain = opcode {
            let operands = self.clamp_chain(operands);
            return emit(&mut self.code, opcode, &operands);
        }
        if let Op::VectorExtractDynamic | Op::VectorInsertDynamic = opcode
            && let [rest @ .., index] = operands
        {
            let index = self.at_most(*index, self.lengths[&operands[2]] - 1);
            return emit(&mut self.code, opcode, &[rest, &[index]].concat());
        }
        // Imports must precede the memory model, so this is the last chance to add one.
        if opcode == Op::MemoryModel && self.glsl_std.is_none() {
            let id = self.new_id();
            emit(&mut self.declarations, Op::ExtInstImport, &[&[id][..], &GLSL_STD].concat());
            self.glsl_std = Some(id);
        }
        let is_code = opcode == Op::Function || !self.code.is_empty();
        emit(if is_code { &mut self.code } else { &mut self.declarations }, opcode, operands);
    }

    fn learn(&mut self, opcode: Op, operands: &'m [u32]) {
        // If the first operand is a known vector, matrix or array type, it is the result type, and the
        // second operand is the ID of a value of that type.
        if let [result_type, id, ..] = *operands
            && let Some(&Shape::Repeated { length, .. }) = self.types.get(&result_type)
        {
            self.lengths.insert(id, length);
        }
        match (opcode, operands) {
            (Op::ExtInstImport, [id, name @ ..]) if name == GLSL_STD => {
                self.glsl_std = Some(*id);
            }
            (Op::TypeInt, &[id, 32, 0]) => self.uint = Some(id),
            (Op::TypeVector | Op::TypeMatrix, &[id, element, length]) => {
                self.types.insert(id, Shape::Repeated { element, length });
            }
            (Op::TypeArray, &[id, element, length]) => {
                // If the length is a specialization constant, only the first element is certain to exist.
                let length = self.constants.get(&length).copied().unwrap_or(1);
                self.types.insert(id, Shape::Repeated { element, length });
            }
            (Op::TypeStruct, [id, members @ ..]) => {
                self.types.insert(*id, Shape::Struct(members));
            }
            (Op::TypePointer, &[id, class, pointee]) if class != UNIFORM_CONSTANT => {
                self.types.insert(id, Shape::Pointer(pointee));
            }
            (Op::Constant, &[_, id, value]) => {
                self.constants.insert(id, value);
            }
            (
                Op::Variable
                | Op::FunctionParameter
                | Op::CopyObject
                | Op::AccessChain
                | Op::InBoundsAccessChain,
                &[result_type, id, ..],
            ) => {
                if let Some(&Shape::Pointer(pointee)) = self.types.get(&result_type) {
                    self.pointees.insert(id, pointee);
                }
            }
            _ => {}
        }
    }

    /// Emits a `UMin` for each index of an access chain that could be out of range, and returns the chain's
    /// new operands.
    fn clamp_chain(&mut self, operands: &[u32]) -> Vec<u32> {
        let mut operands = operands.to_vec();
        let mut inside = self.pointees.get(&operands[2]).copied();
        for index in &mut operands[3..] {
            let known = self.constants.get(index).copied();
            inside = match inside.and_then(|id| self.types.get(&id)) {
                Some(Shape::Struct(members)) => known.map(|member| members[member as usize]),
                Some(&Shape::Repeated { element, length }) => {
                    if known.is_none_or(|known| known >= length) {
                        *index = self.at_most(*index, length - 1);
                    }
                    Some(element)
                }
                _ => None,
            };
        }
        operands
    }

    /// Emits `UMin(index, last)`, and returns the ID of the result.
    fn at_most(&mut self, index: u32, last: u32) -> u32 {
        let uint = self.uint.unwrap_or_else(|| {
            let id = self.new_id();
            emit(&mut self.declarations, Op::TypeInt, &[id, 32, 0]);
            *self.uint.insert(id)
        });
        let set = self.glsl_std.expect("it is imported before any code");
        let [limit, clamped] = [self.new_id(), self.new_id()];
        emit(&mut self.declarations, Op::Constant, &[uint, limit, last]);
        emit(&mut self.code, Op::ExtInst, &[uint, clamped, set, U_MIN, index, limit]);
        clamped
    }

    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }
}

fn emit(to: &mut Vec<u32>, opcode: Op, operands: &[u32]) {
    to.extend(assemble(opcode, operands));
}
