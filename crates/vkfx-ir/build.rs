//! Reduces SPIR-V's grammar to the one question that the linker asks: which operands are IDs.
//!
//! Doing that here keeps rspirv, and its tables of every extension, out of the programs that embed vkfx.

use std::path::PathBuf;
use std::{env, fs};

use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};

/// Opcodes from here on belong to extensions, which vkfx's devices need not have.
const FIRST_EXTENSION: u32 = 4096;

fn main() {
    let core = INSTRUCTION_TABLE.iter().filter(|entry| (entry.opcode as u32) < FIRST_EXTENSION);
    let arms = core.map(|entry| {
        let operands: Vec<_> = entry.operands.iter().map(operand).collect();
        format!("{} => Some(&[{}]),\n", entry.opcode as u32, operands.join(", "))
    });
    let table = format!(
        "fn operands(op: Op) -> Option<&'static [Operand]> {{\n\
         use Operand::*;\nmatch op as u32 {{\n{}_ => None }}\n}}\n",
        arms.collect::<String>()
    );
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for build scripts"));
    fs::write(out.join("operands.rs"), table).expect("OUT_DIR is writable");
    println!("cargo::rerun-if-changed=build.rs");
}

/// The variants of `grammar::Operand` that stand for one operand of the grammar.
fn operand(&LogicalOperand { kind, quantifier }: &LogicalOperand) -> &'static str {
    use OperandKind::*;
    let repeats = quantifier == OperandQuantifier::ZeroOrMore;
    match kind {
        IdResultType => "ResultType",
        IdResult => "Result",
        IdRef | IdScope | IdMemorySemantics if !repeats => "Id",
        IdRef | IdScope | IdMemorySemantics | PairIdRefIdRef => "Ids",
        LiteralString => "Text",
        LiteralSpecConstantOpInteger => "Opcode",
        PairLiteralIntegerIdRef => "Cases",
        // Each bit that is set in this mask is followed by IDs.
        ImageOperands => "Literal, Ids",
        // These are followed by more literals, or are several words long.
        Decoration | ExecutionMode | LoopControl | MemoryAccess => "Literals",
        LiteralContextDependentNumber => "Literals",
        _ if repeats => "Literals",
        _ => "Literal",
    }
}
