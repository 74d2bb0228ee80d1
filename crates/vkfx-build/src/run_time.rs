//! Compiles a single user's file at run time.

use std::cell::RefCell;
use std::path::Path;
use std::{io, panic, thread};

use vkfx_ir::{Diagnostics, Program};

use crate::compile::{Compiler, Wrapper};
use crate::glsl::Entry;
use crate::header::{self, Header, HeaderError, in_file};
use crate::module::refuse_words;
use crate::shader::ShaderFile;
use crate::sources::io_error;
use crate::{Library, Sources, effect, inspect};

/// The compiler thread's stack size. glslang recurses once for each term of an expression. Only the pages
/// that it touches are committed.
const STACK_BYTES: usize = 256 << 20;

/// A user's file, which `sources` has just [`read`](Sources::read).
pub struct UserFile<'a> {
    /// The file's path. Includes are searched for beside it, and then in the library.
    pub path: &'a Path,
    /// The file's contents.
    pub text: &'a str,
    /// Reads the file's includes.
    pub sources: &'a mut Sources,
    /// vkfx's own shader files.
    pub library: Library<'a>,
}

/// One of the library's kernels, which calls functions that a user's file defines.
pub struct Template<'a> {
    /// The kernel's file in the library.
    pub kernel: &'a str,
    /// The signature of each function that the user must define.
    pub required: &'a [&'a str],
    /// The names that the kernel and the user's file share. For each one that the user's file declares, the
    /// kernel is compiled with `HAS_<NAME>` defined.
    pub shared: &'a [&'a str],
}

impl UserFile<'_> {
    /// Whether `text` is in vkfx's own format: it has a header, or at least a step's `effect` function.
    pub fn is_effect(text: &str) -> bool {
        header::opening(text).is_some()
            || text.replace(char::is_whitespace, "").contains("vec4effect(Paramsp,")
    }

    /// Compiles the file as an effect.
    pub fn effect(self) -> Result<Program, Diagnostics> {
        let at = in_file(self.path);
        let mut header = Header::parse(self.text).map_err(at)?.unwrap_or_default();
        header.about.get_or_insert_default();
        let shader = ShaderFile::new(self.path, self.text.into(), header).map_err(at)?;
        self.with_compiler(|compiler| effect::compile(compiler, &shader, &[]))
    }

    /// Compiles one of the library's kernels together with this file's functions, to SPIR-V.
    pub fn plugged_into(self, template: &Template) -> Result<Vec<u32>, Diagnostics> {
        let (at, path) = (in_file(self.path), Path::new(template.kernel));
        let (_, text) = self
            .library
            .iter()
            .find(|(name, _)| *name == template.kernel)
            .expect("it is in the library");
        let header = Header::parse(text).map_err(in_file(path))?.unwrap_or_default();
        let kernel = ShaderFile::new(path, (*text).into(), header).map_err(in_file(path))?;
        self.with_compiler(|compiler| {
            let source = compiler.preprocess("")?;
            refuse_words(&source, true)?;
            let names = source.own_names();
            let is_there = |signature: &str| {
                signature.split([' ', '(']).nth(1).is_some_and(|name| names.contains(name))
            };
            if let Some(missing) = template.required.iter().find(|signature| !is_there(signature)) {
                return Err(at(HeaderError(1, format!("the file needs `{missing}`"))));
            }
            let declared = template.shared.iter().filter(|name| names.contains(*name));
            let defines: String =
                declared.map(|name| format!("#define HAS_{}\n", name.to_uppercase())).collect();
            let before = Entry::own(&kernel).before_kernel(&[]);
            let before = format!("{defines}{before}#include <vkfx/{}>\n", template.kernel);
            let shared = [template.shared, &["main"]].concat();
            let module = compiler
                .compile(&Wrapper { before: &before, after: "", shared: &shared }, &names)?;
            inspect::check(&module, &Entry::own(&kernel).bindings(true))
                .and_then(|()| inspect::check_linkable(&module))
                .map_err(|message| at(HeaderError(1, message)))?;
            Ok(module)
        })
    }

    fn with_compiler<T: Send>(
        self,
        work: impl FnOnce(&Compiler) -> Result<T, Diagnostics> + Send,
    ) -> Result<T, Diagnostics> {
        let Self { path, text, sources, library } = self;
        let root = &path.with_file_name("");
        let compile = || {
            work(&Compiler {
                path,
                text,
                root,
                library,
                sources: RefCell::new(sources),
                trusted: false,
            })
        };
        on_deep_stack(compile).map_err(io_error(path))?
    }
}

/// Runs `work` on a thread whose stack is large enough for glslang to compile untrusted text. Fails if the
/// thread cannot be started.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}
