//! Tells an instruction's IDs from its literals, for all that glslang makes of a step.

use vkfx_param::spirv::op::*;

/// Whether the word at `index`, which is 1 or more, is an ID.
pub(super) fn is_id(words: &[u32], index: usize) -> bool {
    match words[0] & 0xffff {
        // It wraps another instruction, whose operands come one word later.
        SPEC_CONSTANT_OP if index > 3 => is_id(&words[3..], index - 1),
        SPEC_CONSTANT_OP | FUNCTION | VARIABLE => index != 3,
        NAME | MEMBER_NAME | DECORATE | MEMBER_DECORATE | EXT_INST_IMPORT => index < 2,
        TYPE_INT | TYPE_FLOAT | SELECTION_MERGE => index < 2,
        TYPE_VECTOR | TYPE_MATRIX | TYPE_IMAGE | CONSTANT | SPEC_CONSTANT => index < 3,
        STORE | COPY_MEMORY | LOOP_MERGE => index < 3,
        LOAD | ARRAY_LENGTH | COMPOSITE_EXTRACT | BRANCH_CONDITIONAL => index < 4,
        VECTOR_SHUFFLE | COMPOSITE_INSERT => index < 5,
        TYPE_POINTER => index != 2,
        EXT_INST | IMAGE_WRITE | GROUP_NON_UNIFORM_BALLOT_BIT_COUNT => index != 4,
        GROUP_NON_UNIFORM_I_ADD..=GROUP_NON_UNIFORM_LOGICAL_XOR => index != 4,
        IMAGE_SAMPLE_EXPLICIT_LOD | IMAGE_FETCH | IMAGE_READ => index != 5,
        IMAGE_GATHER => index != 6,
        // A selector and a default, then pairs of a value and a label.
        SWITCH => index < 3 || index.is_multiple_of(2),
        _ => true,
    }
}
