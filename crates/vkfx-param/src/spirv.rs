//! As much of SPIR-V's binary form as it takes to inspect and link shaders.

/// The words ahead of a module's first instruction.
pub const HEADER_WORDS: usize = 5;
/// The header's word that holds the first unused ID.
pub const ID_BOUND: usize = 3;
/// The decoration that numbers a specialization constant.
pub const SPEC_ID: u32 = 1;

/// Opcodes.
#[expect(missing_docs, reason = "named as in the specification")]
pub mod op {
    pub const UNDEF: u32 = 1;
    pub const SOURCE: u32 = 3;
    pub const NAME: u32 = 5;
    pub const MEMBER_NAME: u32 = 6;
    pub const EXTENSION: u32 = 10;
    pub const EXT_INST_IMPORT: u32 = 11;
    pub const EXT_INST: u32 = 12;
    pub const MEMORY_MODEL: u32 = 14;
    pub const ENTRY_POINT: u32 = 15;
    pub const EXECUTION_MODE: u32 = 16;
    pub const CAPABILITY: u32 = 17;
    pub const TYPE_VOID: u32 = 19;
    pub const TYPE_BOOL: u32 = 20;
    pub const TYPE_INT: u32 = 21;
    pub const TYPE_FLOAT: u32 = 22;
    pub const TYPE_VECTOR: u32 = 23;
    pub const TYPE_MATRIX: u32 = 24;
    pub const TYPE_IMAGE: u32 = 25;
    pub const TYPE_ARRAY: u32 = 28;
    pub const TYPE_STRUCT: u32 = 30;
    pub const TYPE_POINTER: u32 = 32;
    pub const TYPE_FUNCTION: u32 = 33;
    pub const CONSTANT_TRUE: u32 = 41;
    pub const CONSTANT: u32 = 43;
    pub const SPEC_CONSTANT: u32 = 50;
    pub const SPEC_CONSTANT_OP: u32 = 52;
    pub const FUNCTION: u32 = 54;
    pub const FUNCTION_PARAMETER: u32 = 55;
    pub const FUNCTION_CALL: u32 = 57;
    pub const VARIABLE: u32 = 59;
    pub const LOAD: u32 = 61;
    pub const STORE: u32 = 62;
    pub const COPY_MEMORY: u32 = 63;
    pub const ACCESS_CHAIN: u32 = 65;
    pub const IN_BOUNDS_ACCESS_CHAIN: u32 = 66;
    pub const ARRAY_LENGTH: u32 = 68;
    pub const DECORATE: u32 = 71;
    pub const MEMBER_DECORATE: u32 = 72;
    pub const VECTOR_EXTRACT_DYNAMIC: u32 = 77;
    pub const VECTOR_INSERT_DYNAMIC: u32 = 78;
    pub const VECTOR_SHUFFLE: u32 = 79;
    pub const COMPOSITE_EXTRACT: u32 = 81;
    pub const COMPOSITE_INSERT: u32 = 82;
    pub const COPY_OBJECT: u32 = 83;
    pub const SAMPLED_IMAGE: u32 = 86;
    pub const IMAGE_SAMPLE_IMPLICIT_LOD: u32 = 87;
    pub const IMAGE_SAMPLE_EXPLICIT_LOD: u32 = 88;
    pub const IMAGE_FETCH: u32 = 95;
    pub const IMAGE_GATHER: u32 = 96;
    pub const IMAGE_READ: u32 = 98;
    pub const IMAGE_WRITE: u32 = 99;
    pub const LOOP_MERGE: u32 = 246;
    pub const SELECTION_MERGE: u32 = 247;
    pub const BRANCH_CONDITIONAL: u32 = 250;
    pub const SWITCH: u32 = 251;
    pub const RETURN: u32 = 253;
    pub const UNREACHABLE: u32 = 255;
    pub const GROUP_NON_UNIFORM_ELECT: u32 = 333;
    pub const GROUP_NON_UNIFORM_BALLOT_BIT_COUNT: u32 = 342;
    pub const GROUP_NON_UNIFORM_I_ADD: u32 = 349;
    pub const GROUP_NON_UNIFORM_LOGICAL_XOR: u32 = 364;
    pub const GROUP_NON_UNIFORM_QUAD_SWAP: u32 = 366;
    pub const COPY_LOGICAL: u32 = 400;
}

/// Storage classes.
#[expect(missing_docs, reason = "named as in the specification")]
pub mod storage {
    pub const WORKGROUP: u32 = 4;
    pub const PRIVATE: u32 = 6;
    pub const FUNCTION: u32 = 7;
    pub const PUSH_CONSTANT: u32 = 9;
}

/// The opcode and all the words of each instruction in a valid module.
pub fn instructions(module: &[u32]) -> impl Iterator<Item = (u32, &[u32])> + Clone {
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let length = (*rest.first()? >> 16) as usize;
        rest.split_off(..length.max(1)).map(|words| (words[0] & 0xffff, words))
    })
}

/// An instruction's words.
pub fn instruction(opcode: u32, operands: &[u32]) -> Vec<u32> {
    [&[(operands.len() as u32 + 1) << 16 | opcode], operands].concat()
}

/// Whether a string operand starts with `prefix`.
pub fn starts_with(string: &[u32], prefix: &str) -> bool {
    string.iter().flat_map(|word| word.to_le_bytes()).take(prefix.len()).eq(prefix.bytes())
}

/// The ID of a function. glslang follows its name with a bracket and its signature.
pub fn function_named(module: &[u32], name: &str) -> Option<u32> {
    let prefix = format!("{name}(");
    let mut names = instructions(module).filter(|&(opcode, _)| opcode == op::NAME);
    names.find(|(_, words)| starts_with(&words[2..], &prefix)).map(|(_, words)| words[1])
}

/// Whether [`is_id`] and the linker cover an opcode. These are all that GLSL makes of a compute
/// shader with vkfx's samplers and no extension but the subgroups'.
pub fn is_known(opcode: u32) -> bool {
    use op::*;
    matches!(
        opcode,
        UNDEF
            | SOURCE..=MEMBER_NAME
            | EXTENSION..=CAPABILITY
            | TYPE_VOID..=TYPE_FUNCTION
            | CONSTANT_TRUE..=COPY_MEMORY
            | ACCESS_CHAIN..=MEMBER_DECORATE
            | VECTOR_EXTRACT_DYNAMIC..=SAMPLED_IMAGE
            | IMAGE_SAMPLE_EXPLICIT_LOD
            | IMAGE_FETCH
            | IMAGE_GATHER
            | IMAGE_READ..=UNREACHABLE
            | GROUP_NON_UNIFORM_ELECT..=GROUP_NON_UNIFORM_QUAD_SWAP
            | COPY_LOGICAL
    )
}

/// Whether the word at `index`, which is 1 or more, is an ID in a [known](is_known) instruction.
pub fn is_id(words: &[u32], index: usize) -> bool {
    use op::*;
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
