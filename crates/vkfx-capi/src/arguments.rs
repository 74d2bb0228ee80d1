//! Checks what C passes. Each function takes the argument's name, for its error.

use std::ffi::{CStr, c_char};
use std::mem::{MaybeUninit, transmute_copy};
use std::slice;

use vkfx::ash::vk::Handle;

use crate::error::{Failure, Result, VkfxResult};

fn null(name: &str) -> Failure {
    VkfxResult::ErrorNull.because(format_args!("`{name}` is NULL"))
}

pub fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

pub fn handle<H: Handle + Copy>(name: &str, handle: H) -> Result<H> {
    if handle.is_null() {
        return Err(VkfxResult::ErrorNull.because(format_args!("`{name}` is VK_NULL_HANDLE")));
    }
    Ok(handle)
}

/// Where a new object goes. It stays null if making it fails.
pub type Created<'a, T> = Option<&'a mut MaybeUninit<Option<Box<T>>>>;

pub fn create<T>(name: &str, to: Created<T>, make: impl FnOnce() -> Result<T>) -> Result {
    let to = required(name, to)?.write(None);
    *to = Some(Box::new(make()?));
    Ok(())
}

/// # Safety
/// `pointer` is null, or a C string that lives for `'a`.
pub unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: as the caller promises.
    let text = required(name, (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }))?;
    text.to_str()
        .map_err(|_| VkfxResult::ErrorInvalid.because(format_args!("`{name}` is not UTF-8")))
}

/// An empty array may be null.
///
/// # Safety
/// `pointer` is null, or points to `count` values that live for `'a`.
pub unsafe fn array<'a, T>(name: &str, pointer: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        // SAFETY: as the caller promises.
        _ => Ok(unsafe { slice::from_raw_parts(pointer, count) }),
    }
}

/// Copies all of `values` or none. A null buffer of no capacity asks only for the `count`.
///
/// # Safety
/// `buffer` is null, or has room for `capacity` values.
pub unsafe fn fill<T: Copy>(
    name: &str,
    buffer: *mut T,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    values: &[T],
) -> Result {
    if let Some(count) = count {
        count.write(values.len());
    }
    match (buffer.is_null(), values.len()) {
        (true, _) if capacity == 0 => Ok(()),
        (true, _) => Err(null(name)),
        (false, count) if count > capacity => Err(VkfxResult::ErrorTooSmall
            .because(format_args!("`{name}` has room for {capacity}, and needs {count}"))),
        (false, count) => {
            // SAFETY: the buffer has room, and `values` is ours.
            unsafe { buffer.copy_from_nonoverlapping(values.as_ptr(), count) };
            Ok(())
        }
    }
}

/// What an enum from C stands for. C lets it hold any number.
///
/// # Safety
/// `E` is a `repr(C)` enum without fields, and `given` holds some number.
pub unsafe fn choice<E, T: Copy>(
    name: &str,
    given: &MaybeUninit<E>,
    meanings: &[(E, T)],
) -> Result<T> {
    const { assert!(size_of::<E>() == size_of::<i32>()) };
    // SAFETY: as the caller promises, both are numbers of this size.
    let (given, number): (i32, fn(&E) -> i32) =
        unsafe { (transmute_copy(given), |known| transmute_copy(known)) };
    let found = meanings.iter().find(|(known, _)| number(known) == given);
    found.map(|&(_, meaning)| meaning).ok_or_else(|| {
        VkfxResult::ErrorInvalid.because(format_args!("`{name}` is {given}, outside its enum"))
    })
}

/// Checks the space that a structure keeps for later versions.
pub fn unused(structure: &str, reserved: &[u64]) -> Result {
    if reserved.iter().any(|&word| word != 0) {
        return Err(VkfxResult::ErrorInvalid.because(format_args!(
            "`reserved` in {structure} is not 0; zero the structure first, and use a library at least as \
             new as the header"
        )));
    }
    Ok(())
}
