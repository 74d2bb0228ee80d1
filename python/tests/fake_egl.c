// Stands in for libvulkan.so.1, and passes every call on to the real loader, LOADER. Like the libEGL that
// NVIDIA's driver brings, it leaves a destructor on the thread that loads it.

#include <dlfcn.h>
#include <pthread.h>

static pthread_key_t key;
static void *loader;

static void end_thread(void *state) {}

__attribute__((constructor)) static void load(void) {
    loader = dlopen(LOADER, RTLD_NOW);
    pthread_key_create(&key, end_thread);
    pthread_setspecific(key, &key);
}

__attribute__((destructor)) static void unload(void) {
    pthread_setspecific(key, NULL);
    dlclose(loader);
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    void *(*real)(void *, const char *) = dlsym(loader, "vkGetInstanceProcAddr");
    return real(instance, name);
}
