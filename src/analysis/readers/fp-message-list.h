/* LTTV's text format for testing clock synchronisation: the number of hosts, and then lines of
 * "SENDER RECEIVER SENT RECEIVED", with hosts counted from 0 and times in seconds. */
#pragma once

#include "readers/fp-file-reader.h"

#define FP_MAX_LISTED_HOSTS 1000

extern const FpInputFormat fp_message_list_format;
