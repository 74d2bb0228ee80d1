//! Rejects SPIR-V that glslang produces without complaint, but that a driver could not handle.

use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use vkfx_ir::spirv::{Op, instructions};

/// Drivers inline every call, so the limit applies to the size after inlining.
const MAX_INLINED_INSTRUCTIONS: u64 = 2_000_000;
/// `SPV_ENV_VULKAN_1_2`
const ENVIRONMENT: c_int = 23;

/// `spv_diagnostic_t`
#[repr(C)]
struct SpvDiagnostic {
    position: [usize; 3],
    error: *const c_char,
    is_text_source: bool,
}

// These come from SPIRV-Tools, which is linked as part of shaderc. They are called directly because shaderc
// itself validates only as part of its slow optimisation.
unsafe extern "C" {
    safe fn spvContextCreate(environment: c_int) -> *mut c_void;
    fn spvContextDestroy(context: *mut c_void);
    fn spvValidateBinary(
        context: *const c_void,
        words: *const u32,
        count: usize,
        diagnostic: *mut *mut SpvDiagnostic,
    ) -> c_int;
    fn spvDiagnosticDestroy(diagnostic: *mut SpvDiagnostic);
}

/// Refuses a module that is not valid for Vulkan, or is too long once its calls are inlined.
pub fn validate(module: &[u32]) -> Result<(), String> {
    if let Some(fault) = first_fault(module) {
        return Err(format!(
            "the compiler made invalid SPIR-V of it; write this another way: {fault}"
        ));
    }
    if inlined_length(module) > MAX_INLINED_INSTRUCTIONS {
        return Err(format!(
            "with its calls inlined, the shader is over the limit of {MAX_INLINED_INSTRUCTIONS} instructions"
        ));
    }
    Ok(())
}

fn first_fault(module: &[u32]) -> Option<String> {
    let (context, mut diagnostic) = (spvContextCreate(ENVIRONMENT), ptr::null_mut());
    // SAFETY: the context is for an environment that every shaderc knows, and the words are a slice.
    // A diagnostic, if there is one, has a message. Each is destroyed once, after its last use.
    unsafe {
        let result = spvValidateBinary(context, module.as_ptr(), module.len(), &mut diagnostic);
        let message =
            diagnostic.as_ref().map(|found| CStr::from_ptr(found.error).to_string_lossy());
        let first_line = message.and_then(|message| message.lines().next().map(String::from));
        spvDiagnosticDestroy(diagnostic);
        spvContextDestroy(context);
        (result != 0).then(|| first_line.unwrap_or_default())
    }
}

#[derive(Default)]
struct Function {
    length: u64,
    calls: Vec<u32>,
}

/// The number of instructions in the longest function once its calls are inlined. The module must be valid,
/// and so free of recursion.
fn inlined_length(module: &[u32]) -> u64 {
    let (mut functions, mut current) = (HashMap::<u32, Function>::new(), None);
    for (opcode, words) in instructions(module) {
        if opcode == Op::Function {
            current = Some(words[2]);
        }
        if let Some(function) = current.map(|id| functions.entry(id).or_default()) {
            function.length += 1;
            function.calls.extend(words.get(3).filter(|_| opcode == Op::FunctionCall));
        }
    }
    let mut known = HashMap::new();
    functions.keys().map(|&id| length_of(id, &functions, &mut known)).max().unwrap_or_default()
}

fn length_of(id: u32, functions: &HashMap<u32, Function>, known: &mut HashMap<u32, u64>) -> u64 {
    if let Some(&length) = known.get(&id) {
        return length;
    }
    let Function { length, calls } = &functions[&id];
    let length = calls
        .iter()
        .map(|&callee| length_of(callee, functions, known))
        .fold(*length, u64::saturating_add);
    known.insert(id, length);
    length
}
