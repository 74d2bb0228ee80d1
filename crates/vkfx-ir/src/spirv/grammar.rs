//! Which words of an instruction are IDs.

use super::{Op, opcode};

/// The kind of an operand, as far as the linker cares. The plural kinds run to the end of the instruction.
#[derive(Clone, Copy, PartialEq)]
enum Operand {
    ResultType,
    Result,
    Id,
    Ids,
    Literal,
    Literals,
    /// A string, whose last word ends in a zero byte.
    Text,
    /// The opcode within an `OpSpecConstantOp`. That opcode's own operands follow, without its result type
    /// and result.
    Opcode,
    /// The pairs of a 32-bit literal and a label in an `OpSwitch`.
    Cases,
}

// Defines `operands`, which gives the operands of each opcode in core SPIR-V.
include!(concat!(env!("OUT_DIR"), "/operands.rs"));

/// Whether the opcode is in core SPIR-V.
pub(super) fn is_core(op: Op) -> bool {
    op != Op::Nop && operands(op).is_some()
}

/// The position of the word that holds an instruction's result, if it has one.
pub(super) fn result_position(op: Op) -> Option<usize> {
    Some(1 + operands(op)?.iter().position(|&operand| operand == Operand::Result)?)
}

/// Visits every ID in an instruction, its result included.
pub(super) fn for_each_id(words: &mut [u32], mut visit: impl FnMut(&mut u32)) {
    let mut pending = operands(opcode(words)).unwrap_or_default();
    let mut rest = &mut words[1..];
    while let Some(operand) = pending.split_off_first()
        && !rest.is_empty()
    {
        let length = match operand {
            Operand::Ids | Operand::Literals | Operand::Cases => rest.len(),
            Operand::Text => 1 + rest.iter().take_while(|&&word| word >> 24 != 0).count(),
            _ => 1,
        };
        let (taken, after) = rest.split_at_mut(length);
        match operand {
            Operand::ResultType | Operand::Result | Operand::Id | Operand::Ids => {
                taken.iter_mut().for_each(&mut visit);
            }
            Operand::Cases => taken.iter_mut().skip(1).step_by(2).for_each(&mut visit),
            Operand::Opcode => pending = &operands(opcode(taken)).unwrap_or_default()[2..],
            Operand::Literal | Operand::Literals | Operand::Text => {}
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spirv::assemble;

    /// The layouts are those of the specification's section on instructions.
    #[test]
    fn ids_are_told_from_literals() {
        let text = u32::from_le_bytes(*b"main");
        let cases: [(Op, &[u32], &[u32]); 6] = [
            (Op::VectorShuffle, &[1, 2, 3, 4, 5, 6], &[1, 2, 3, 4]),
            (Op::ImageFetch, &[1, 2, 3, 4, 5, 6], &[1, 2, 3, 4, 6]),
            (Op::Switch, &[1, 2, 3, 4, 5, 6], &[1, 2, 4, 6]),
            (Op::EntryPoint, &[1, 2, text, 0, 5], &[2, 5]),
            (Op::Store, &[1, 2, 3, 4], &[1, 2]),
            (Op::SpecConstantOp, &[1, 2, Op::CompositeExtract as u32, 4, 5], &[1, 2, 4]),
        ];
        for (op, operands, expected) in cases {
            let mut ids = Vec::new();
            for_each_id(&mut assemble(op, operands), |id| ids.push(*id));
            assert_eq!(ids, expected, "{op:?}");
        }
    }
}
