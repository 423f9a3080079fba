/* A stand-in for libfreenect. It includes the makers' header, so the compiler checks every
 * signature and lays out the frame mode.
 *
 * It shows the colour and depth pictures that follow the feed's fields. TURN counts the frames
 * given, and stops at BACKLOG. Its clock wraps between the third frame and the fourth.
 */
#define FEED "KINECT_FREENECT_FEED"
#include <libfreenect.h>

#include "feed.h"

/* Values of FAULT. */
enum { DENIED = 1, DENIED_IN_THE_LOG, BUSY, SILENT_WHEN_UNPLUGGED };
enum { WIDTH = 640, HEIGHT = 480, TICKS_A_FRAME = 2000000 };
enum { USB_ACCESS = -3, USB_NO_DEVICE = -4, USB_INTERRUPTED = -10 };

static struct _freenect_context { int open, subdevices; freenect_log_cb log; } context;
static struct _freenect_device {
    int open, video_set, depth_set, video_on, depth_on;
    freenect_video_cb on_video;
    freenect_depth_cb on_depth;
} device;
static struct { uint8_t rgb[HEIGHT][WIDTH][3]; uint16_t depth[HEIGHT][WIDTH]; } pictures;

int freenect_init(freenect_context **out, freenect_usb_context *usb) {
    context = (freenect_context){1, FREENECT_DEVICE_MOTOR | FREENECT_DEVICE_CAMERA};
    add(HELD, 1);
    return *out = &context, misused(usb != NULL);
}

int freenect_shutdown(freenect_context *ctx) {
    if (!misused(ctx != &context || device.open)) add(HELD, -1);
    return context.open = 0;
}

void freenect_set_log_callback(freenect_context *ctx, freenect_log_cb log) { ctx->log = log; }
void freenect_select_subdevices(freenect_context *ctx, freenect_device_flags flags) { ctx->subdevices = flags; }
int freenect_num_devices(freenect_context *ctx) { return misused(!ctx->open) ? -1 : get(PLUGGED); }

int freenect_open_device(freenect_context *ctx, freenect_device **out, int index) {
    /* Models 1473 and 1517 do not open with their motor. */
    if (misused(index || device.open || ctx->subdevices != FREENECT_DEVICE_CAMERA)) return -1;
    if (get(FAULT) == DENIED) return USB_ACCESS;
    if (get(FAULT) == DENIED_IN_THE_LOG) ctx->log(ctx, FREENECT_LOG_ERROR, "Could not open camera: -3\n");
    if (get(FAULT) == DENIED_IN_THE_LOG || get(FAULT) == BUSY || !get(PLUGGED)) return -1;
    device = (freenect_device){1};
    add(HELD, 1);
    return *out = &device, 0;
}

int freenect_close_device(freenect_device *dev) {
    if (!misused(!dev->open || dev->video_on || dev->depth_on)) add(HELD, -1);
    return dev->open = 0;
}

static freenect_frame_mode mode_of(freenect_resolution resolution, int format, int bits) {
    return (freenect_frame_mode){0xC0DE, resolution, {format}, WIDTH * HEIGHT * bits / 8, WIDTH, HEIGHT, bits, 0, 30, 1};
}
freenect_frame_mode freenect_find_video_mode(freenect_resolution res, freenect_video_format format) { return mode_of(res, format, 24); }
freenect_frame_mode freenect_find_depth_mode(freenect_resolution res, freenect_depth_format format) { return mode_of(res, format, 16); }

static int is_mode(freenect_frame_mode mode, int format, int bits) {
    freenect_frame_mode wanted = mode_of(FREENECT_RESOLUTION_MEDIUM, format, bits);
    return !misused(memcmp(&mode, &wanted, sizeof mode));
}
int freenect_set_video_mode(freenect_device *dev, freenect_frame_mode mode) { return (dev->video_set = is_mode(mode, FREENECT_VIDEO_RGB, 24)) - 1; }
int freenect_set_depth_mode(freenect_device *dev, const freenect_frame_mode mode) { return (dev->depth_set = is_mode(mode, FREENECT_DEPTH_REGISTERED, 16)) - 1; }
void freenect_set_video_callback(freenect_device *dev, freenect_video_cb callback) { dev->on_video = callback; }
void freenect_set_depth_callback(freenect_device *dev, freenect_depth_cb callback) { dev->on_depth = callback; }
int freenect_start_video(freenect_device *dev) { return (dev->video_on = !misused(!dev->video_set)) - 1; }
int freenect_start_depth(freenect_device *dev) { return (dev->depth_on = !misused(!dev->depth_set)) - 1; }
int freenect_stop_video(freenect_device *dev) { return dev->video_on = 0; }
int freenect_stop_depth(freenect_device *dev) { return dev->depth_on = 0; }

int freenect_process_events_timeout(freenect_context *ctx, struct timeval *timeout) {
    if (misused(!device.video_on || !device.depth_on || timeout->tv_usec >= 1000000)) return -1;
    pause_ms(10);
    if (!get(PLUGGED)) return get(FAULT) == SILENT_WHEN_UNPLUGGED ? 0 : USB_NO_DEVICE;
    if (get(TURN) >= get(BACKLOG)) return USB_INTERRUPTED; /* as after any signal */
    uint32_t ticks = (uint32_t)TICKS_A_FRAME * get(TURN) - 5 * TICKS_A_FRAME / 2;
    add(TURN, 1);
    access_feed(4 * N_FIELDS, &pictures, sizeof pictures, 0);
    device.on_depth(&device, pictures.depth, ticks);
    device.on_video(&device, pictures.rgb, ticks);
    memset(&pictures, 0, sizeof pictures); /* The buffers are good only inside the callbacks. */
    return 0;
}
