//! Ctrl-C.

use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Removes half-written files, then dies of the signal, so that a calling script stops too.
pub fn clean_up_on_signal() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    thread::spawn(move || {
        signals.forever().try_for_each(|signal| {
            vkfx::media::remove_unfinished_files();
            crate::pipe::remove_files();
            emulate_default_handler(signal)
        })
    });
    Ok(())
}
