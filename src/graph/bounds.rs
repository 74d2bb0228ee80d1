//! Keeps a stranger's SPIR-V inside its arrays.
//!
//! `robustBufferAccess` would cover only the uniform block, and a host need not enable it. So each
//! index of an access chain, or into a vector's value, goes through an unsigned minimum, which also
//! catches negative ones.

use rustc_hash::FxHashMap;
use vkfx_param::spirv::{HEADER_WORDS, ID_BOUND, instruction, instructions, op};

/// The name of the instruction set that has [`U_MIN`], with its terminator.
const GLSL_STD: &[u8; 16] = b"GLSL.std.450\0\0\0\0";
const U_MIN: u32 = 38;
/// The storage class of samplers. vkfx indexes them, and only a constant may.
const UNIFORM_CONSTANT: u32 = 0;

enum Type<'m> {
    Repeated { element: u32, length: u32 },
    Struct(&'m [u32]),
    Pointer(u32),
}

#[derive(Default)]
struct Clamper<'m> {
    types: FxHashMap<u32, Type<'m>>,
    constants: FxHashMap<u32, u32>,
    /// The type that each pointer points to.
    pointees: FxHashMap<u32, u32>,
    /// The length of each value that is a vector, a matrix or an array.
    lengths: FxHashMap<u32, u32>,
    glsl_std: Option<u32>,
    uint: Option<u32>,
    next_id: u32,
    /// All before the first function, and the functions.
    declarations: Vec<u32>,
    code: Vec<u32>,
}

/// The same valid module, with no index out of bounds.
pub(crate) fn clamp_indices(module: &[u32]) -> Vec<u32> {
    let declarations = module[..HEADER_WORDS].into();
    let mut clamper = Clamper { next_id: module[ID_BOUND], declarations, ..Default::default() };
    instructions(module).for_each(|(opcode, words)| clamper.take(opcode, &words[1..]));
    clamper.declarations[ID_BOUND] = clamper.next_id;
    [clamper.declarations, clamper.code].concat()
}

impl<'m> Clamper<'m> {
    fn take(&mut self, opcode: u32, operands: &'m [u32]) {
        self.learn(opcode, operands);
        if let op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN = opcode {
            let operands = self.clamp_chain(operands);
            return emit(&mut self.code, opcode, &operands);
        }
        if let op::VECTOR_EXTRACT_DYNAMIC | op::VECTOR_INSERT_DYNAMIC = opcode
            && let [rest @ .., index] = operands
        {
            let index = self.at_most(*index, self.lengths[&operands[2]] - 1);
            return emit(&mut self.code, opcode, &[rest, &[index]].concat());
        }
        // Imports come just before this.
        if opcode == op::MEMORY_MODEL && self.glsl_std.is_none() {
            let id = self.new_id();
            let name: [u32; 4] = bytemuck::cast(*GLSL_STD);
            emit(&mut self.declarations, op::EXT_INST_IMPORT, &[&[id][..], &name].concat());
            self.glsl_std = Some(id);
        }
        let is_code = opcode == op::FUNCTION || !self.code.is_empty();
        emit(if is_code { &mut self.code } else { &mut self.declarations }, opcode, operands);
    }

    fn learn(&mut self, opcode: u32, operands: &'m [u32]) {
        // Where an instruction starts with a type that is known already, its result follows.
        if let [result_type, id, ..] = *operands
            && let Some(&Type::Repeated { length, .. }) = self.types.get(&result_type)
        {
            self.lengths.insert(id, length);
        }
        match (opcode, operands) {
            (op::EXT_INST_IMPORT, [id, name @ ..])
                if bytemuck::cast_slice::<_, u8>(name) == GLSL_STD =>
            {
                self.glsl_std = Some(*id);
            }
            (op::TYPE_INT, &[id, 32, 0]) => self.uint = Some(id),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[id, element, length]) => {
                self.types.insert(id, Type::Repeated { element, length });
            }
            (op::TYPE_ARRAY, &[id, element, length]) => {
                // Of an array that a specialization constant sizes, only one element is certain.
                let length = self.constants.get(&length).copied().unwrap_or(1);
                self.types.insert(id, Type::Repeated { element, length });
            }
            (op::TYPE_STRUCT, [id, members @ ..]) => {
                self.types.insert(*id, Type::Struct(members));
            }
            (op::TYPE_POINTER, &[id, class, pointee]) if class != UNIFORM_CONSTANT => {
                self.types.insert(id, Type::Pointer(pointee));
            }
            (op::CONSTANT, &[_, id, value]) => {
                self.constants.insert(id, value);
            }
            (
                op::VARIABLE
                | op::FUNCTION_PARAMETER
                | op::COPY_OBJECT
                | op::ACCESS_CHAIN
                | op::IN_BOUNDS_ACCESS_CHAIN,
                &[result_type, id, ..],
            ) => {
                if let Some(&Type::Pointer(pointee)) = self.types.get(&result_type) {
                    self.pointees.insert(id, pointee);
                }
            }
            _ => {}
        }
    }

    /// Emits the minima that an access chain needs, and returns its new operands.
    fn clamp_chain(&mut self, operands: &[u32]) -> Vec<u32> {
        let mut operands = operands.to_vec();
        let mut inside = self.pointees.get(&operands[2]).copied();
        for index in &mut operands[3..] {
            let known = self.constants.get(index).copied();
            inside = match inside.and_then(|id| self.types.get(&id)) {
                Some(Type::Struct(members)) => known.map(|member| members[member as usize]),
                Some(&Type::Repeated { element, length }) => {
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

    fn at_most(&mut self, index: u32, last: u32) -> u32 {
        let uint = self.uint.unwrap_or_else(|| {
            let id = self.new_id();
            emit(&mut self.declarations, op::TYPE_INT, &[id, 32, 0]);
            *self.uint.insert(id)
        });
        let set = self.glsl_std.expect("it is imported before any code");
        let [limit, clamped] = [self.new_id(), self.new_id()];
        emit(&mut self.declarations, op::CONSTANT, &[uint, limit, last]);
        emit(&mut self.code, op::EXT_INST, &[uint, clamped, set, U_MIN, index, limit]);
        clamped
    }

    fn new_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id - 1
    }
}

fn emit(to: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    to.extend(instruction(opcode, operands));
}
