/* The few functions of NVIDIA's driver that we call. Launches run at once, a warp at a time. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef uint64_t u64;
enum { OK, INVALID_VALUE, OUT_OF_MEMORY, INVALID_CONTEXT = 201, INVALID_PTX = 218, NOT_FOUND = 500 };
enum { ILLEGAL_ADDRESS = 700, MISALIGNED_ADDRESS = 716, LAUNCH_FAILED = 719 };
enum { LANES = 32, MOST_BLOCKS = 1 << 16 };

/* Tests read and set these. */
int64_t init_status, major = 9, multiprocessors = 1, memory = 1 << 28, used, launches, most_warps;
int64_t failing_launch = -1; /* the one that faults */
int64_t lazy_warp = -1;      /* the one that loses a vote each time */
static int fault;
static __thread void *context;
#define READY if (!context) return INVALID_CONTEXT

/* An address is a block's number and then 32 bits of offset. */
static struct { char *bytes; u64 size; } blocks[MOST_BLOCKS];

static char *within(u64 address, u64 size) {
    u64 block = address >> 32, offset = (uint32_t)address;
    if (block < MOST_BLOCKS && offset + size <= blocks[block].size) return blocks[block].bytes + offset;
    return NULL;
}

static void *reach(u64 address, int size) {
    static u64 nowhere[4];
    char *bytes = within(address, size);
    if (!bytes || address % size) fault = bytes ? MISALIGNED_ADDRESS : ILLEGAL_ADDRESS;
    return fault ? (void *)nowhere : bytes;
}

int cuInit(unsigned flags) { return init_status; }
static int cuDeviceGet(int *device, int ordinal) { return *device = 0; }
static int cuDeviceGetName(char *name, int size, int device) { return !strncpy(name, "Simulated card", size); }
static int cuDevicePrimaryCtxRetain(void **made, int device) { return !(*made = blocks); }
static int cuCtxSetCurrent(void *current) { return context = current, OK; }
static int cuModuleUnload(void *module) { return OK; }
static int cuModuleGetFunction(void **function, void *module, char *name) { return !(*function = module); }

static int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 16 ? multiprocessors : attribute == 75 ? major : 0;
    return attribute == 16 || attribute == 75 || attribute == 76 ? OK : INVALID_VALUE;
}

static int cuMemGetInfo(size_t *available, size_t *total) {
    READY;
    *available = memory - used, *total = memory;
    return OK;
}

static int cuMemAlloc(u64 *address, size_t size) {
    READY;
    u64 block = 1;
    while (block < MOST_BLOCKS && blocks[block].size) block++;
    if (!size) return INVALID_VALUE;
    if (block == MOST_BLOCKS || used + size > memory) return OUT_OF_MEMORY;
    blocks[block].bytes = memset(malloc(size), 0xA5, size); /* a card's is not cleared either */
    used += blocks[block].size = size;
    *address = block << 32;
    return OK;
}

static int cuMemFree(u64 address) {
    READY;
    free(blocks[address >> 32].bytes);
    used -= blocks[address >> 32].size;
    return blocks[address >> 32].size = 0;
}

static int cuMemcpyHtoD(u64 target, void *source, size_t size) {
    READY;
    return within(target, size) ? !memcpy(within(target, size), source, size) : INVALID_VALUE;
}

/* As on a card, a launch's fault is told by a later call. */
static int cuMemcpyDtoH(void *target, u64 source, size_t size) {
    READY;
    int status = fault;
    if (status) return fault = OK, status;
    return within(source, size) ? !memcpy(target, within(source, size), size) : INVALID_VALUE;
}

static int cuModuleLoadData(void **module, char *ptx) {
    READY;
    char file[] = "/tmp/ptx-XXXXXX", line[4096];
    FILE *stream = fdopen(mkstemp(file), "w");
    fputs(ptx, stream), fclose(stream);
    snprintf(line, sizeof line, "%s %s", getenv("SIMULATED_COMPILER"), file);
    stream = popen(line, "r");
    *module = fgets(line, sizeof line, stream) ? dlopen(line, RTLD_NOW) : NULL;
    pclose(stream), unlink(file);
    return *module ? OK : INVALID_PTX;
}

/* The threads go up one time and down the next, so that a missing sync shows either way. */
static void run_warp(void *module, u64 *parameters, u64 warp, u64 warps) {
    int (*resume)(u64 *, int, u64 *, u64 *, int *, uint32_t, void *) = dlsym(module, "resume");
    u64 registers[LANES][*(int *)dlsym(module, "registers")];
    static unsigned turns;
    uint32_t votes = 0;
    int at = 0;
    do {
        int next = -1, last = (turns = turns * 1103515245 + 12345) >> 30 & 1 ? LANES - 1 : 0;
        uint32_t cast = 0;
        for (int n = 0; n < LANES; n++) {
            int lane = n ^ last, vote = 0;
            u64 own[] = {lane, warp, warps, (1u << lane) - 1};
            int reached = resume(registers[lane], at, parameters, own, &vote, votes, reach);
            if (n && reached != next) fault = LAUNCH_FAILED; /* they would wait for ever */
            next = reached, cast |= (uint32_t)!!vote << lane;
        }
        at = next, votes = warp == lazy_warp ? cast & cast - 1 : cast;
    } while (at && !fault);
}

static int cuLaunchKernel(void *module, unsigned warps, unsigned y, unsigned z, unsigned threads,
                          unsigned v, unsigned w, unsigned shared, void *stream, u64 **given, void *extra) {
    READY;
    if (!warps || threads != LANES || y * z * v * w != 1) return INVALID_VALUE;
    u64 parameters[] = {*given[0], *given[1]};
    if (launches++ == failing_launch) fault = ILLEGAL_ADDRESS;
    if (warps > most_warps) most_warps = warps;
    for (unsigned warp = 0; warp < warps && !fault; warp++) run_warp(module, parameters, warp, warps);
    return OK;
}

int cuGetProcAddress_v2(const char *symbol, void **function, int version, u64 flags, int *status) {
#define OFFER(name) if (!strcmp(symbol, #name)) return *function = name, OK
    OFFER(cuInit); OFFER(cuDeviceGet); OFFER(cuDeviceGetName); OFFER(cuDeviceGetAttribute);
    OFFER(cuDevicePrimaryCtxRetain); OFFER(cuCtxSetCurrent); OFFER(cuMemGetInfo);
    OFFER(cuMemAlloc); OFFER(cuMemFree); OFFER(cuMemcpyHtoD); OFFER(cuMemcpyDtoH);
    OFFER(cuModuleLoadData); OFFER(cuModuleUnload); OFFER(cuModuleGetFunction); OFFER(cuLaunchKernel);
    return *function = NULL, NOT_FOUND;
}
