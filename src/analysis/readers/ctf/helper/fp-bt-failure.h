/* Why libbabeltrace2 failed. Its errors often leave out the first cause, such as the line of a
 * syntax error, which it only logs. */
#pragma once

/* From now on, standard error is kept in memory. */
void fp_bt_capture_log (void);
void fp_bt_clear_log (void);

/* Clears the thread's error, and returns its cause as a clause. */
char *fp_bt_take_failure (void);
