//! Merges the steps of a pass into its kernel's module. No compiler is needed.
//!
//! Each step is compiled alone, so names never clash. Its `main` works on the globals `vkfx_color`
//! and `vkfx_pixel`. Linking copies the step's module under new IDs, makes one of every type,
//! constant and binding that two modules both have, and calls that `main` from the kernel's
//! `vkfx_steps`, which starts empty. The compiler refuses a module with an opcode that is not
//! [known](spirv::is_known).

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use vkfx_param::abi::{self, constant};
use vkfx_param::spirv::{
    self, HEADER_WORDS, ID_BOUND, SPEC_ID, instruction, instructions, op, storage,
};

/// The decoration that would let a step set the size of the kernel's groups.
const BUILT_IN_WORKGROUP_SIZE: [u32; 2] = [11, 25];

/// A step's module, and where its arguments start among those of the pass.
pub(super) struct Placement {
    pub module: Vec<u32>,
    pub first_vector: usize,
    pub first_image: usize,
}

/// The kernel's module, with the steps called in this order.
pub(super) fn link(kernel: &[u32], steps: impl Iterator<Item = Placement>) -> Vec<u32> {
    let mut linker = Linker { next_id: kernel[ID_BOUND], ..Linker::default() };
    linker.add(kernel, None);
    let mains: Vec<u32> = steps.map(|step| linker.add(&step.module, Some(&step))).collect();
    if let Some(hook) = spirv::function_named(kernel, abi::STEPS_FUNCTION) {
        linker.call(hook, &mains);
    }
    linker.finish(&kernel[..HEADER_WORDS])
}

type Instruction = Vec<u32>;

/// The sections of the linked module, in order.
#[derive(Default)]
struct Linker {
    capabilities: Vec<Instruction>,
    extensions: Vec<Instruction>,
    imports: Vec<Instruction>,
    /// The kernel's memory model, entry point and execution modes.
    entry: Vec<Instruction>,
    names: Vec<Instruction>,
    decorations: Vec<Instruction>,
    globals: Vec<Instruction>,
    functions: Vec<Instruction>,
    /// The variables that steps have added, which the entry point must list.
    variables: Vec<u32>,
    /// The ID of each global that modules can share, by all that is said of it.
    known: FxHashMap<Vec<u32>, u32>,
    next_id: u32,
}

impl Linker {
    /// Returns the ID of the module's `main`. The kernel, which has no placement, keeps its IDs.
    fn add(&mut self, module: &[u32], step: Option<&Placement>) -> u32 {
        let first_id = if step.is_some() { self.next_id } else { 0 };
        self.next_id = first_id + module[ID_BOUND];
        let mut ids: Vec<u32> = (first_id..self.next_id).collect();
        let notes = notes(module, step.is_some());
        // Globals that were there already, and so have their notes.
        let mut merged = FxHashSet::default();
        let (mut main, mut in_functions) = (0, false);

        for (opcode, words) in instructions(module) {
            in_functions |= opcode == op::FUNCTION;
            match opcode {
                _ if in_functions => self.functions.push(renumbered(words, &ids)),
                op::CAPABILITY => add_once(&mut self.capabilities, words),
                op::EXTENSION => add_once(&mut self.extensions, words),
                op::ENTRY_POINT if step.is_some() => main = ids[words[2] as usize],
                op::MEMORY_MODEL..=op::EXECUTION_MODE if step.is_none() => {
                    self.entry.push(words.into())
                }
                op::EXT_INST_IMPORT
                | op::TYPE_VOID..=op::SPEC_CONSTANT_OP
                | op::VARIABLE
                | op::UNDEF => {
                    let has_type = !(op::EXT_INST_IMPORT..=op::TYPE_FUNCTION).contains(&opcode);
                    let at = 1 + usize::from(has_type);
                    let id = words[at];
                    let notes = notes.get(&id).map_or(&[][..], Vec::as_slice);
                    let mut global = renumbered(words, &ids);
                    if let Some(value) = step.and_then(|step| step.value_of(notes)) {
                        global = instruction(op::CONSTANT, &[global[1], global[2], value]);
                        merged.insert(id);
                    }
                    match self.twin(&global, at, notes).filter(|_| step.is_some()) {
                        Some(twin) => {
                            ids[id as usize] = twin;
                            merged.insert(id);
                        }
                        None if opcode == op::EXT_INST_IMPORT => self.imports.push(global),
                        None => {
                            let is_new = opcode == op::VARIABLE && step.is_some();
                            self.variables.extend(is_new.then(|| global[at]));
                            self.globals.push(global);
                        }
                    }
                }
                // Notes follow below, and the rest only describes the source.
                _ => {}
            }
        }
        for (opcode, words) in
            instructions(module).filter(|&(_, words)| is_note(words, step.is_some()))
        {
            let section =
                if opcode <= op::MEMBER_NAME { &mut self.names } else { &mut self.decorations };
            section.extend((!merged.contains(&words[1])).then(|| renumbered(words, &ids)));
        }
        main
    }

    /// The ID of an earlier global that is the same in all but its ID, which is at `at`.
    fn twin(&mut self, global: &[u32], at: usize, notes: &[&[u32]]) -> Option<u32> {
        let is_own = global[0] & 0xffff == op::VARIABLE
            && matches!(global[3], storage::PRIVATE | storage::WORKGROUP)
            && !notes.iter().any(|note| {
                note[0] & 0xffff == op::NAME && spirv::starts_with(&note[2..], "vkfx_")
            });
        if is_own {
            return None;
        }
        let mut description = [&global[..at], &global[at + 1..]].concat();
        description.extend(notes.iter().flat_map(|note| note[..1].iter().chain(&note[2..])));
        match self.known.entry(description) {
            Entry::Occupied(earlier) => Some(*earlier.get()),
            Entry::Vacant(place) => {
                place.insert(global[at]);
                None
            }
        }
    }

    /// Makes the empty function `hook` call each of `mains`.
    fn call(&mut self, hook: u32, mains: &[u32]) {
        let is = |words: &Instruction, opcode| words[0] & 0xffff == opcode;
        let start = self.functions.iter().position(|f| is(f, op::FUNCTION) && f[2] == hook);
        let start = start.expect("glslang names only the functions that it keeps");
        let length = self.functions[start..].iter().take_while(|f| !is(f, op::RETURN)).count();
        let void = self.functions[start][1];
        let calls = (self.next_id..)
            .zip(mains)
            .map(|(id, &main)| instruction(op::FUNCTION_CALL, &[void, id, main]));
        self.functions.splice(start + length..start + length, calls);
        self.next_id += mains.len() as u32;
    }

    fn finish(mut self, header: &[u32]) -> Vec<u32> {
        for words in self.entry.iter_mut().filter(|words| words[0] & 0xffff == op::ENTRY_POINT) {
            *words = instruction(op::ENTRY_POINT, &[&words[1..], &self.variables].concat());
        }
        let Self {
            capabilities,
            extensions,
            imports,
            entry,
            names,
            decorations,
            globals,
            functions,
            ..
        } = self;
        let sections =
            [capabilities, extensions, imports, entry, names, decorations, globals, functions];
        let mut module = header.to_vec();
        module[ID_BOUND] = self.next_id;
        module.extend(sections.into_iter().flatten().flatten());
        module
    }
}

impl Placement {
    /// The value of the constant that has these notes, if it is one of those that place a step.
    fn value_of(&self, notes: &[&[u32]]) -> Option<u32> {
        let mut decorations = notes.iter().filter(|note| note[0] & 0xffff == op::DECORATE);
        match decorations.find(|note| note[2] == SPEC_ID)?[3] as usize {
            constant::FIRST_VECTOR => Some(self.first_vector as u32),
            constant::FIRST_IMAGE => Some(self.first_image as u32),
            _ => None,
        }
    }
}

/// Whether an instruction is a name or a decoration to keep.
fn is_note(words: &[u32], in_step: bool) -> bool {
    match words[0] & 0xffff {
        op::DECORATE => !in_step || words[2..] != BUILT_IN_WORKGROUP_SIZE,
        opcode => matches!(opcode, op::NAME | op::MEMBER_NAME | op::MEMBER_DECORATE),
    }
}

/// The names and decorations of each ID.
fn notes(module: &[u32], in_step: bool) -> FxHashMap<u32, Vec<&[u32]>> {
    let mut notes = FxHashMap::<_, Vec<_>>::default();
    for (_, words) in instructions(module).filter(|&(_, words)| is_note(words, in_step)) {
        notes.entry(words[1]).or_default().push(words);
    }
    notes
}

fn renumbered(words: &[u32], ids: &[u32]) -> Instruction {
    let new = |(index, &word): (usize, &u32)| match ids.get(word as usize) {
        Some(&id) if index > 0 && spirv::is_id(words, index) => id,
        _ => word,
    };
    words.iter().enumerate().map(new).collect()
}

fn add_once(section: &mut Vec<Instruction>, words: &[u32]) {
    if !section.iter().any(|known| known == words) {
        section.push(words.into());
    }
}
