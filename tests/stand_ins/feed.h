/* What the stand-ins for the Kinect v1 and the Azure Kinect share: a file that plays the sensor.
 *
 * An environment variable names it, so it can be changed from another process. Where it is
 * missing, no sensor is plugged in. It holds `Field`s as 32-bit numbers, and then `Record`s.
 * feed.py writes it.
 */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <windows.h>
#define EXPORT __declspec(dllexport)
#define pause_ms(ms) Sleep(ms)
#else
#include <unistd.h>
#define EXPORT
#define pause_ms(ms) usleep(1000 * (ms))
#endif

typedef enum {
    PLUGGED, FAULT, PACE_MS, TILT_DEGREES, BACKLOG, /* set by the test */
    TURN, HELD, MISUSES, MODE, GPU, LITE,           /* set here */
    N_FIELDS
} Field;

typedef struct { float position[3]; int32_t state; } RecordJoint;
typedef struct { uint32_t id; RecordJoint joints[32]; } RecordBody;
typedef struct { int64_t time_us; float up[3]; int32_t n_bodies; RecordBody bodies[6]; } Record;

static int read_variable(const char *name, char *value, size_t size) {
#ifdef _WIN32 /* Each C runtime has its own copy of the environment. */
    return GetEnvironmentVariableA(name, value, size);
#else
    return getenv(name) ? snprintf(value, size, "%s", getenv(name)) : 0;
#endif
}

static int access_feed(long offset, void *data, size_t size, int write) {
    char path[4096] = "";
    read_variable(FEED, path, sizeof path);
    FILE *file = fopen(path, write ? "r+b" : "rb");
    if (!file) return 0;
    fseek(file, offset, SEEK_SET);
    size_t done = write ? fwrite(data, size, 1, file) : fread(data, size, 1, file);
    fclose(file);
    return done;
}

static int32_t get(Field field) {
    int32_t value = 0;
    access_feed(4 * field, &value, 4, 0);
    return value;
}
static void set(Field field, int32_t value) { access_feed(4 * field, &value, 4, 1); }
static void add(Field field, int32_t change) { set(field, get(field) + change); }

/* Counts a call that the real library would refuse or crash on. */
static int misused(int wrong) {
    if (wrong) add(MISUSES, 1);
    return wrong;
}

static inline int peek(Record *record) {
    return access_feed(4 * N_FIELDS + get(TURN) * sizeof *record, record, sizeof *record, 0);
}

/* The next record waits for a slow reader, which a real sensor does not. */
static inline int take(Record *record, int timeout_ms) {
    int found = peek(record);
    pause_ms(found ? get(PACE_MS) : timeout_ms);
    if (found) add(TURN, 1);
    return found;
}
