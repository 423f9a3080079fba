/* What the two stand-ins for the Azure Kinect share. Fields and numbers are in the order of
 * k4atypes.h; the compiler works out offsets. */
#define FEED "KINECT_AZURE_FEED"
#include "feed.h"

enum { SUCCEEDED, FAILED, TIMEOUT };
enum { DEPTH_OFF, NARROW_BINNED, NARROW, WIDE_BINNED, WIDE, PASSIVE_IR };
enum { DEPTH, COLOUR, GYROSCOPE, ACCELEROMETER, N_INSTRUMENTS };
/* Values of FAULT: the call that fails. */
enum { OPEN = 1, START, CALIBRATE, CREATE, MISSING_LIBRARY, POP, CRASH, START_IMU };
/* As a record's number of bodies: the capture lacks that image. */
enum { NO_INFRARED = -1 };

typedef struct { float rotation[9], translation[3]; } Extrinsics;
typedef struct { int32_t model; uint32_t count; float parameters[15]; } Intrinsics;
typedef struct { Extrinsics extrinsics; Intrinsics intrinsics; int width, height; float radius; } Camera;
typedef struct {
    Camera depth, colour;
    Extrinsics extrinsics[N_INSTRUMENTS][N_INSTRUMENTS];
    int32_t depth_mode, colour_resolution;
} Calibration;

const Record *StandInRecordOf(void *capture);
