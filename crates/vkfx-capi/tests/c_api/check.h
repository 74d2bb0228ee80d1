// What the C tests share: assertions, and reading their files.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vkfx.h>

static VkfxError error;

static void check(bool met, const char *what, int line) {
    if (met) return;
    fprintf(stderr, "line %d: %s\nthe last error was %d: %s\n", line, what, error.code,
            error.message);
    exit(EXIT_FAILURE);
}

#define CHECK(condition) check(condition, #condition, __LINE__)
#define SAME(a, b) CHECK(strcmp(a, b) == 0)

// Both add the last argument.
#define OK(function, ...) CHECK(function(__VA_ARGS__, &error) == VKFX_SUCCESS)
#define FAILS(expected, cause, function, ...) \
    (error = (VkfxError){0}, \
     CHECK(function(__VA_ARGS__, &error) == VKFX_##expected), \
     CHECK(error.code == VKFX_##expected && strstr(error.message, cause)))

// Reads a whole file, which must fit, and returns its size.
static inline size_t read_file(const char *path, void *to, size_t capacity) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t size = fread(to, 1, capacity, file);
    CHECK(fgetc(file) == EOF && feof(file) && fclose(file) == 0);
    return size;
}
