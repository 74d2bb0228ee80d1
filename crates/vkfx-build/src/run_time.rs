//! Compiles one user's file, for a program that is running.

use std::cell::RefCell;
use std::path::Path;
use std::{io, panic, thread};

use vkfx_param::compiled::Compiled;

use crate::compile::{Compiler, Frame};
use crate::glsl::Unit;
use crate::header::{self, Fault, Header};
use crate::module::refuse_bindings;
use crate::shader::Shader;
use crate::{Error, Library, Sources, effect, inspect};

/// glslang recurses once for each term of an expression. Only what it touches becomes memory.
const STACK_BYTES: usize = 256 << 20;

/// A user's file, which `sources` has just [`read`](Sources::read).
pub struct UserFile<'a> {
    /// Where it is. Its includes are looked for beside it, and then in the library.
    pub path: &'a Path,
    /// What it holds.
    pub text: &'a str,
    /// What reads its includes.
    pub sources: &'a mut Sources,
    /// vkfx's own shader files.
    pub library: Library<'a>,
}

/// How a user's functions fit into one of the library's kernels, which declares them.
pub struct Socket<'a> {
    /// The kernel's file in the library.
    pub kernel: &'a str,
    /// The signature of each function that the user must define.
    pub required: &'a [&'a str],
    /// Every name that means the same to both. For each that the user's file declares, the kernel
    /// finds `HAS_<NAME>` defined.
    pub shared: &'a [&'a str],
}

impl UserFile<'_> {
    /// Whether it is in vkfx's own format: it has a header, or at least the function of a step.
    pub fn is_effect(text: &str) -> bool {
        header::opening(text).is_some()
            || text.replace(char::is_whitespace, "").contains("vec4effect(Paramsp,")
    }

    /// Compiles it as an effect.
    pub fn effect(self) -> Result<Compiled, Error> {
        let at = Error::at(self.path);
        let mut header = Header::parse(self.text).map_err(at)?.unwrap_or_default();
        header.about.get_or_insert_default();
        let shader = Shader::new(self.path, self.text.into(), header).map_err(at)?;
        self.with_compiler(|compiler| effect::compile(compiler, &shader, &[]))
    }

    /// Compiles a kernel of the library's with this file's functions in it, to SPIR-V.
    pub fn plugged_into(self, socket: &Socket) -> Result<Vec<u32>, Error> {
        let (at, path) = (Error::at(self.path), Path::new(socket.kernel));
        let (_, text) = self
            .library
            .iter()
            .find(|(name, _)| *name == socket.kernel)
            .expect("it is in the library");
        let header = Header::parse(text).map_err(Error::at(path))?.unwrap_or_default();
        let kernel = Shader::new(path, (*text).into(), header).map_err(Error::at(path))?;
        self.with_compiler(|compiler| {
            let source = compiler.preprocess("")?;
            refuse_bindings(&source)?;
            let names = source.own_names();
            let is_there = |signature: &str| {
                signature.split([' ', '(']).nth(1).is_some_and(|name| names.contains(name))
            };
            if let Some(missing) = socket.required.iter().find(|signature| !is_there(signature)) {
                return Err(at(Fault(1, format!("the file needs `{missing}`"))));
            }
            let declared = socket.shared.iter().filter(|name| names.contains(*name));
            let defines: String =
                declared.map(|name| format!("#define HAS_{}\n", name.to_uppercase())).collect();
            let before = Unit::own(&kernel).before_kernel(&[]);
            let before = format!("{defines}{before}#include <vkfx/{}>\n", socket.kernel);
            let shared = [socket.shared, &["main"]].concat();
            let module =
                compiler.compile(&Frame { before: &before, after: "", shared: &shared }, &names)?;
            inspect::check(&module, &Unit::own(&kernel).bindings(true))
                .and_then(|()| inspect::check_linkable(&module))
                .map_err(|message| at(Fault(1, message)))?;
            Ok(module)
        })
    }

    fn with_compiler<T: Send>(
        self,
        work: impl FnOnce(&Compiler) -> Result<T, Error> + Send,
    ) -> Result<T, Error> {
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
        on_deep_stack(compile).map_err(Error::io(path))?
    }
}

/// Runs work that calls glslang on a stranger's text. It fails if no thread can be started.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> io::Result<T> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        Ok(thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)))
    })
}
