//! Turns an error into a message and an exit status.

use std::io;
use std::process::ExitCode;

use vkfx::media::Problem;
use vkfx::param::ValueError;
use vkfx::render::RenderError;
use vkfx::{ChainError, Error, GraphError, PresetError};

const WRONG_CALL: u8 = 2;

/// A mistake on the command line that the library has no error for.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongCall(pub String);

pub fn report(error: anyhow::Error) -> ExitCode {
    // A reader such as `head` has seen all that it wants.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    eprintln!("error: {error}");
    if is_wrong_call(&error) { WRONG_CALL.into() } else { ExitCode::FAILURE }
}

/// Whether the words of the command are at fault, and not a file or the machine.
fn is_wrong_call(error: &anyhow::Error) -> bool {
    match error.downcast_ref() {
        Some(RenderError::Graph(error)) => return is_wrong_graph(error),
        Some(RenderError::File(error)) => {
            return matches!(error.problem(), Problem::UnknownExtension(_));
        }
        Some(RenderError::Device(_) | RenderError::NoPictures(_) | RenderError::VideoEnded(_)) => {
            return false;
        }
        Some(_) => return true,
        None => {}
    }
    let graph_error = match error.downcast_ref() {
        Some(Error::Graph(graph_error)) => Some(graph_error),
        Some(Error::UnknownDevice { .. }) => return true,
        _ => error.downcast_ref(),
    };
    match error.downcast_ref() {
        Some(ChainError::Value { error: ValueError::File(_), .. }) => false,
        Some(_) => true,
        None => {
            error.is::<WrongCall>()
                || matches!(error.downcast_ref(), Some(PresetError::UnknownName(_)))
                || graph_error.is_some_and(is_wrong_graph)
        }
    }
}

fn is_wrong_graph(error: &GraphError) -> bool {
    matches!(error, GraphError::Effect { .. } | GraphError::Time(_))
}
