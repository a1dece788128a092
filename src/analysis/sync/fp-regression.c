/* If a message and its acknowledgement take equally long, an exchange measures the offset between
 * the clocks at its middle. */
#include "sync/fp-fit.h"

/* With two, the error is unknown. */
#define MIN_EXCHANGES 3

typedef struct
{
  double time;
  double offset;
} Reading;

/* Relative to `base`, which keeps the numbers small enough for a double. */
static Reading
read_exchange (const FpExchange *exchange, guint side, const FpClock *base)
{
  const FpTime *data = exchange->data.at;
  const FpTime *reply = exchange->reply.at;

  return (Reading){ ((double)(data[side] - base->origin) + (double)(reply[side] - base->origin))
                        / 2,
                    -(fp_clock_measure (base, data[side], data[!side])
                      + fp_clock_measure (base, reply[side], reply[!side]))
                        / 2 };
}

/* The line from the clock of `side`, which began the exchanges, to the other's. Returns its
 * standard error, or infinity if there is no line. */
static double
regress (const FpExchanges *exchanges, guint side, FpClock *line)
{
  if (exchanges->len < MIN_EXCHANGES)
    return INFINITY;

  const FpTime *first = exchanges->data[0].data.at;
  const FpClock base = { first[side], first[!side] - first[side] };
  Reading mean = { 0 };
  double time_squares = 0;
  double products = 0;
  double residual_squares = 0;

  for (gsize i = 0; i < exchanges->len; i++)
    {
      const Reading reading = read_exchange (&exchanges->data[i], side, &base);
      const double step = reading.time - mean.time;

      mean.time += step / (double)(i + 1);
      mean.offset += (reading.offset - mean.offset) / (double)(i + 1);
      time_squares += step * (reading.time - mean.time);
      products += step * (reading.offset - mean.offset);
    }
  if (time_squares == 0)
    return INFINITY;

  const double skew = products / time_squares;
  for (gsize i = 0; i < exchanges->len; i++)
    {
      const Reading reading = read_exchange (&exchanges->data[i], side, &base);
      const double residual = reading.offset - mean.offset - skew * (reading.time - mean.time);

      residual_squares += residual * residual;
    }
  *line = (FpClock){ base.origin, base.offset + llround (mean.offset - skew * mean.time), skew };
  return sqrt (residual_squares / (double)(exchanges->len - 2));
}

void
fp_fit_regression (FpHostPair *pair)
{
  const FpDirection *directions = pair->directions;
  FpFit *fit = &pair->fit;
  FpClock lines[2] = { 0 };
  const double errors[2] = { regress (&directions[0].exchanges, 0, &lines[0]),
                             regress (&directions[1].exchanges, 1, &lines[1]) };
  /* A few exchanges in a burst can fit well by chance, so their number counts too. */
  const guint side = errors[1] / sqrt ((double)directions[1].exchanges.len)
                     < errors[0] / sqrt ((double)directions[0].exchanges.len);

  fit->runs_backwards = lines[side].skew <= -1;
  if (isinf (errors[side]))
    fit->quality = directions[0].exchanges.len + directions[1].exchanges.len > 0
                       ? FP_QUALITY_INCOMPLETE
                       : FP_QUALITY_ABSENT;
  else if (fit->runs_backwards)
    fit->quality = FP_QUALITY_FAIL;
  else
    {
      fit->quality = FP_QUALITY_APPROXIMATE;
      fit->middle = side == 0 ? lines[0] : fp_clock_invert (&lines[1]);
      fit->error = fit->margin = errors[side];
    }
}
