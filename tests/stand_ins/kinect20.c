/* A stand-in for Microsoft's Kinect20.dll: it plays a list of records through the SDK's COM
 * interfaces, and counts references so that a leak or a double release shows.
 *
 * It follows the SDK's published interfaces and reported behaviour: the reader answers "pending"
 * until a frame is due, no frame comes while the last is unreleased, and only two people
 * have hand states. It waits for a slow reader, which a real sensor does not. v2.py drives it
 * and mirrors its structures; another process can name a file of records in KINECT_V2_FEED.
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define EXPORT __declspec(dllexport)
enum { N_SLOTS = 6, N_JOINTS = 25, N_WITH_HANDS = 2, HAND_NOT_TRACKED = 1 };

typedef struct { int32_t type; float position[3]; int32_t state; } Joint;
typedef struct { uint64_t id; int32_t tracked, hands[2], sure[2]; Joint joints[N_JOINTS]; } Slot;

/* What happens when a record's turn comes. */
enum { DELIVER, LATE, EMPTY, CRASH };
typedef struct {
    int64_t ticks;
    int32_t fate, delay_ms, unplugged; /* unplugged: for as long as the delay lasts */
    float floor[4];
    Slot slots[N_SLOTS];
} Record;

typedef struct { void **methods; LONG references; } Object;
static Object sensor, source, reader, frame, bodies[N_SLOTS];

static const Record *records, *current;
static int64_t current_ticks, lap_ticks;
static int n_records, n_turns, turn, misuses, is_open, crashed, refuse_open;
static ULONGLONG due_ms;
static uint64_t overrides[N_WITH_HANDS];

static const Record *upcoming(void) { return turn < n_turns ? &records[turn % n_records] : NULL; }

static void advance(void) {
    turn++;
    due_ms = GetTickCount64() + (upcoming() ? upcoming()->delay_ms : 0);
}

static uint64_t *override_of(uint64_t id) {
    for (int index = 0; index < N_WITH_HANDS; index++)
        if (overrides[index] == id) return &overrides[index];
    return NULL;
}

/* The SDK does not say when an override ends. Here it lasts while its person is in view. */
static void end_overrides(void) {
    for (int index = 0; index < N_WITH_HANDS; index++) {
        int in_view = 0;
        for (const Slot *slot = current->slots; slot < current->slots + N_SLOTS; slot++)
            in_view |= slot->tracked && slot->id == overrides[index];
        if (!in_view) overrides[index] = 0;
    }
}

/* Those who were asked for come first, and then the nearest. */
static int has_hands(const Slot *slot) {
    if (override_of(slot->id)) return 1;
    int ahead = 0;
    for (const Slot *other = current->slots; other < current->slots + N_SLOTS; other++) {
        float nearer = slot->joints[0].position[2] - other->joints[0].position[2];
        ahead += other->tracked && (override_of(other->id) || nearer > 0 || (!nearer && other < slot));
    }
    return ahead < N_WITH_HANDS;
}

static int usable(Object *self) {
    misuses += self->references <= 0;
    return self->references > 0 && !crashed;
}
#define CHECK(self) if (!usable(self)) return E_FAIL

static ULONG add_ref(Object *self) { return ++self->references; }
static ULONG release(Object *self) { return self->references > 0 ? --self->references : !++misuses; }
static HRESULT unexpected(void) { misuses++; return E_NOTIMPL; }
/* ctypes asks for ISupportErrorInfo after every failed call. */
static HRESULT query(Object *self, void *iid, void **out) { *out = NULL; return E_NOINTERFACE; }
static HRESULT hand_out(Object *object, Object **out) { add_ref(*out = object); return S_OK; }

/* IKinectSensor */
static HRESULT sensor_open(Object *self) {
    CHECK(self);
    if (refuse_open) return refuse_open--, E_ACCESSDENIED;
    is_open = 1;
    return S_OK;
}
static HRESULT sensor_close(Object *self) {
    usable(self);
    is_open = crashed = 0;
    memset(overrides, 0, sizeof overrides);
    return S_OK;
}
static HRESULT sensor_is_available(Object *self, BOOLEAN *out) {
    CHECK(self);
    *out = is_open && n_turns && !(upcoming() && upcoming()->unplugged && GetTickCount64() < due_ms);
    return S_OK;
}
static HRESULT sensor_source(Object *self, Object **out) { CHECK(self); return hand_out(&source, out); }

/* IBodyFrameSource */
static HRESULT source_reader(Object *self, Object **out) { CHECK(self); return hand_out(&reader, out); }
static HRESULT source_replace(Object *self, uint64_t old_id, uint64_t id) {
    CHECK(self);
    if (!override_of(old_id) || override_of(id)) return unexpected();
    *override_of(old_id) = id;
    return S_OK;
}
static HRESULT source_override(Object *self, uint64_t id) { return source_replace(self, 0, id); }

/* IBodyFrameReader */
static HRESULT reader_latest(Object *self, Object **out) {
    CHECK(self);
    *out = NULL;
    misuses += !is_open;
    if (!upcoming() || GetTickCount64() < due_ms || frame.references) return E_PENDING;
    current = upcoming();
    current_ticks = current->ticks + turn / n_records * lap_ticks;
    end_overrides();
    advance();
    crashed = current->fate == CRASH;
    if (crashed || current->fate == LATE) return crashed ? E_FAIL : E_PENDING;
    return current->fate == EMPTY ? S_OK : hand_out(&frame, out);
}

/* IBodyFrame */
static HRESULT frame_bodies(Object *self, UINT capacity, Object **out) {
    CHECK(self);
    if (capacity != N_SLOTS) return unexpected();
    for (int slot = 0; slot < N_SLOTS; slot++)
        if (!out[slot]) hand_out(&bodies[slot], &out[slot]);
    return S_OK;
}
static HRESULT frame_floor(Object *self, float *out) {
    CHECK(self);
    memcpy(out, current->floor, sizeof current->floor);
    return S_OK;
}
static HRESULT frame_time(Object *self, int64_t *out) { CHECK(self); *out = current_ticks; return S_OK; }

/* IBody */
#define SLOT (current->slots[self - bodies])
static HRESULT body_joints(Object *self, UINT capacity, Joint *out) {
    CHECK(self);
    if (capacity != N_JOINTS) return unexpected();
    memcpy(out, SLOT.joints, sizeof SLOT.joints);
    return S_OK;
}
#define HAND(name, value, otherwise) \
    static HRESULT name(Object *self, int32_t *out) { \
        CHECK(self); \
        *out = has_hands(&SLOT) ? SLOT.value : otherwise; \
        return S_OK; \
    }
HAND(body_left, hands[0], HAND_NOT_TRACKED)
HAND(body_right, hands[1], HAND_NOT_TRACKED)
HAND(body_left_sure, sure[0], 0)
HAND(body_right_sure, sure[1], 0)
static HRESULT body_id(Object *self, uint64_t *out) { CHECK(self); *out = SLOT.id; return S_OK; }
static HRESULT body_tracked(Object *self, BOOLEAN *out) { CHECK(self); *out = SLOT.tracked; return S_OK; }

/* Each table numbers its methods as the SDK does. Any other call counts as a misuse. */
#define METHODS(...) (void *[21]){query, add_ref, release, [3 ... 20] = unexpected, __VA_ARGS__}
static Object sensor = {METHODS(
    [6] = sensor_open, [7] = sensor_close, [9] = sensor_is_available, [12] = sensor_source)};
static Object source = {METHODS([8] = source_reader, [10] = source_override, [11] = source_replace)};
static Object reader = {METHODS([6] = reader_latest)};
static Object frame = {METHODS([3] = frame_bodies, [4] = frame_floor, [5] = frame_time)};
static Object bodies[N_SLOTS] = {[0 ... N_SLOTS - 1] = {METHODS(
    [3] = body_joints, [9] = body_left, [10] = body_left_sure, [11] = body_right,
    [12] = body_right_sure, [14] = body_id, [15] = body_tracked)}};

/* Plays `count` records `laps` times, each lap `ticks` later. The caller keeps them alive. */
EXPORT void StandInPlay(const Record *list, int count, int laps, int64_t ticks, int refusals) {
    records = list, n_records = count, n_turns = count * laps, lap_ticks = ticks;
    turn = misuses = 0, refuse_open = refusals;
    due_ms = GetTickCount64() + (upcoming() ? upcoming()->delay_ms : 0);
}

EXPORT HRESULT GetDefaultKinectSensor(Object **out) {
    char path[MAX_PATH] = "";
    GetEnvironmentVariableA("KINECT_V2_FEED", path, sizeof path);
    FILE *file = records ? NULL : fopen(path, "rb");
    if (file) {
        fseek(file, 0, SEEK_END);
        Record *list = malloc(ftell(file));
        int count = ftell(file) / sizeof *list;
        rewind(file);
        StandInPlay(list, fread(list, sizeof *list, count, file), 1, 0, 0);
        fclose(file);
    }
    return hand_out(&sensor, out);
}

EXPORT int StandInRecordSize(void) { return sizeof(Record); }
EXPORT int StandInRemaining(void) { return n_turns - turn; }
EXPORT int StandInMisuses(void) { return misuses; }

/* References not yet released, plus one for an open sensor. */
EXPORT int StandInHeld(void) {
    int held = is_open + sensor.references + source.references + reader.references;
    for (int slot = 0; slot < N_SLOTS; slot++) held += bodies[slot].references;
    return held + frame.references;
}
