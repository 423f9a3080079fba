/* A stand-in for the Azure Kinect's body tracker, by k4abt.h and k4abttypes.h of version 1.1.2.
 * A body frame is a record. MODE, GPU and LITE keep the configuration.
 */
#include "azure.h"

enum { N_JOINTS = 32, QUEUE = 3, TENSORRT = 3 };
typedef struct { int32_t orientation, mode, gpu; const char *model_path; } Configuration;
typedef struct { float position[3], orientation[4]; int32_t confidence; } Joint;
typedef struct { Joint joints[N_JOINTS]; } Skeleton;

static struct Tracker { int exists, shut_down, n_waiting; Record waiting[QUEUE]; } tracker;
#define CHECK(handle) if (misused(handle != &tracker || !tracker.exists)) return FAILED

EXPORT int k4abt_tracker_create(const Calibration *calibration, Configuration wanted, struct Tracker **out) {
    FILE *model = wanted.model_path ? fopen(wanted.model_path, "rb") : NULL;
    if (model) fclose(model);
    if (misused(!model || tracker.exists || wanted.orientation || !calibration->depth_mode)) return FAILED;
    set(MODE, wanted.mode), set(GPU, wanted.gpu), set(LITE, !!strstr(wanted.model_path, "lite"));
    puts("[info] [K4ABT] C:\\Users\\Jos\xe9\\TrackerHost.cpp (493): Verifying Dependencies!");
    if (get(FAULT) == MISSING_LIBRARY) puts("[error] [K4ABT] Cannot locate cudnn64_8.dll; Please");
    if (get(FAULT) == MISSING_LIBRARY) fputs("onnxruntime: no provider\n", stderr);
    if (wanted.mode == TENSORRT) misused(!read_variable("ORT_TENSORRT_ENGINE_CACHE_ENABLE", (char[8]){0}, 8));
    fflush(NULL);
    if (get(FAULT) == CREATE || get(FAULT) == MISSING_LIBRARY) return FAILED;
    tracker.exists = 1;
    add(HELD, 1);
    return *out = &tracker, SUCCEEDED;
}

EXPORT void k4abt_tracker_shutdown(struct Tracker *handle) { tracker.shut_down = handle == &tracker; }

EXPORT void k4abt_tracker_destroy(struct Tracker *handle) {
    if (!misused(handle != &tracker || !tracker.exists || !tracker.shut_down)) add(HELD, -1);
    tracker.exists = 0;
}

EXPORT int k4abt_tracker_enqueue_capture(struct Tracker *handle, void *capture, int32_t timeout_ms) {
    CHECK(handle);
    if (StandInRecordOf(capture)->n_bodies == NO_INFRARED) return FAILED;
    if (tracker.n_waiting == QUEUE) return TIMEOUT;
    return tracker.waiting[tracker.n_waiting++] = *StandInRecordOf(capture), SUCCEEDED;
}

/* Tracking takes time, so every other look that will not wait finds nothing yet. */
EXPORT int k4abt_tracker_pop_result(struct Tracker *handle, Record **out, int32_t timeout_ms) {
    static int looks;
    CHECK(handle);
    if (get(FAULT) == CRASH) _Exit(139);
    if (get(FAULT) == POP) return FAILED;
    if (!tracker.n_waiting || (!timeout_ms && ++looks % 2)) return pause_ms(timeout_ms), TIMEOUT;
    *(*out = malloc(sizeof(Record))) = tracker.waiting[0];
    memmove(tracker.waiting, tracker.waiting + 1, --tracker.n_waiting * sizeof(Record));
    add(HELD, 1);
    return SUCCEEDED;
}

EXPORT void k4abt_frame_release(Record *frame) { free(frame), add(HELD, -1); }
EXPORT uint64_t k4abt_frame_get_device_timestamp_usec(Record *frame) { return frame->time_us; }
EXPORT uint32_t k4abt_frame_get_num_bodies(Record *frame) { return frame->n_bodies; }
EXPORT uint32_t k4abt_frame_get_body_id(Record *frame, uint32_t index) { return frame->bodies[index].id; }

EXPORT int k4abt_frame_get_body_skeleton(Record *frame, uint32_t index, Skeleton *out) {
    if (misused(index >= (uint32_t)frame->n_bodies)) return FAILED;
    for (int joint = 0; joint < N_JOINTS; joint++) {
        RecordJoint *given = &frame->bodies[index].joints[joint];
        float *at = given->position;
        out->joints[joint] = (Joint){{at[0], at[1], at[2]}, {1, 0, 0, 0}, given->state};
    }
    return SUCCEEDED;
}
