/* Shows its child only when all of it fits, for what is better missing than cut short. */
#pragma once

#include <adwaita.h>

#define FP_TYPE_IF_ROOM (fp_if_room_get_type ())
G_DECLARE_FINAL_TYPE (FpIfRoom, fp_if_room, FP, IF_ROOM, AdwBin)
