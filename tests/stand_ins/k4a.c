/* A stand-in for the Azure Kinect's sensor library, by k4a.h and k4atypes.h. A capture is a record.
 *
 * BACKLOG is how many captures are already waiting.
 */
#include <stdbool.h>

#include "azure.h"

enum { FPS_5, FPS_15, FPS_30 };
typedef struct {
    int32_t colour_format, colour_resolution, depth_mode, fps;
    bool synchronized_only;
    int32_t depth_delay_us, sync_mode;
    uint32_t subordinate_delay_us;
    bool no_indicator;
} Configuration;
typedef struct {
    float temperature, acceleration[3];
    uint64_t acceleration_time_us;
    float rotation[3];
    uint64_t rotation_time_us;
} Motion;

static struct Device { int open, depth_mode, imu, n_samples; float up[3]; } device;
static int has_extensions;
#define CHECK(handle) if (misused(handle != &device || !device.open)) return FAILED

EXPORT uint32_t k4a_device_get_installed_count(void) { return get(PLUGGED); }

EXPORT int k4a_device_open(uint32_t index, struct Device **out) {
    if (misused(!has_extensions)) return FAILED;
    if (index || !get(PLUGGED) || get(FAULT) == OPEN || misused(device.open)) return FAILED;
    device = (struct Device){1};
    add(HELD, 1);
    return *out = &device, SUCCEEDED;
}

EXPORT void k4a_device_close(struct Device *handle) {
    if (!misused(handle != &device || !device.open || device.depth_mode)) add(HELD, -1);
    device.open = 0;
}

EXPORT int k4a_device_start_cameras(struct Device *handle, const Configuration *wanted) {
    CHECK(handle);
    int trackable = wanted->depth_mode == NARROW || wanted->depth_mode == WIDE_BINNED;
    /* Colour is not needed, and images cannot be synchronized without it. */
    int plain = !(wanted->colour_resolution || wanted->synchronized_only || wanted->sync_mode);
    if (misused(!trackable || !plain || wanted->fps != FPS_30) || get(FAULT) == START) return FAILED;
    return device.depth_mode = wanted->depth_mode, SUCCEEDED;
}

EXPORT void k4a_device_stop_cameras(struct Device *handle) {
    misused(handle != &device || device.imu);
    device.depth_mode = DEPTH_OFF;
}

EXPORT int k4a_device_get_calibration(struct Device *handle, int depth, int colour, Calibration *out) {
    CHECK(handle);
    if (misused(depth != device.depth_mode) || get(FAULT) == CALIBRATE) return FAILED;
    *out = (Calibration){.depth_mode = depth, .colour_resolution = colour};
    /* The accelerometer's x points back, its y to the left and its z down. */
    out->extrinsics[ACCELEROMETER][DEPTH] = (Extrinsics){{0, -1, 0, 0, 0, 1, -1, 0, 0}};
    out->extrinsics[DEPTH][ACCELEROMETER] = (Extrinsics){{0, 0, -1, -1, 0, 0, 0, 1, 0}};
    return SUCCEEDED;
}

EXPORT int k4a_device_start_imu(struct Device *handle) {
    CHECK(handle);
    if (misused(!device.depth_mode) || get(FAULT) == START_IMU) return FAILED;
    return device.imu = 1, SUCCEEDED;
}

EXPORT void k4a_device_stop_imu(struct Device *handle) { device.imu = misused(handle != &device); }

EXPORT int k4a_device_get_imu_sample(struct Device *handle, Motion *out, int32_t timeout_ms) {
    CHECK(handle);
    if (misused(!device.imu)) return FAILED;
    if (!device.n_samples) return TIMEOUT;
    device.n_samples--;
    *out = (Motion){30, {-9.81f * device.up[2], -9.81f * device.up[0], 9.81f * device.up[1]}};
    return SUCCEEDED;
}

EXPORT int k4a_device_get_capture(struct Device *handle, Record **out, int32_t timeout_ms) {
    CHECK(handle);
    if (misused(!device.depth_mode) || !get(PLUGGED)) return FAILED;
    if (!timeout_ms && !get(BACKLOG)) return TIMEOUT;
    Record record;
    if (!take(&record, timeout_ms)) return TIMEOUT;
    if (!timeout_ms) add(BACKLOG, -1);
    memcpy(device.up, record.up, sizeof record.up);
    device.n_samples = 3;
    add(HELD, 1);
    return *(*out = malloc(sizeof record)) = record, SUCCEEDED;
}

EXPORT void k4a_capture_release(Record *capture) { free(capture), add(HELD, -1); }

EXPORT void *k4a_capture_get_depth_image(Record *capture) { return add(HELD, 1), capture; }
EXPORT void *k4a_capture_get_ir_image(Record *capture) {
    return capture->n_bodies == NO_INFRARED ? NULL : (add(HELD, 1), capture);
}
EXPORT void k4a_image_release(void *image) { add(HELD, -1); }

/* Only Orbbec's library has this. */
EXPORT void k4a_set_orbbec_extensions_directory(const char *folder) {
    has_extensions = !device.open && strlen(folder) > 11 && !strcmp(strchr(folder, 0) - 10, "extensions");
}

/* The tracker links to this, as the real one links to the real library. */
EXPORT const Record *StandInRecordOf(void *capture) { return misused(!device.open), capture; }

EXPORT int StandInSize(int which) {
    return (int[]){sizeof(Configuration), sizeof(Calibration), sizeof(Motion)}[which];
}
