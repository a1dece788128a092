#pragma once

/* Why a recording cannot give something, and how to get it. Mark the texts with N_(). */
typedef struct
{
  const char *title;
  const char *description;
  const char *command; /* what records the missing events, or NULL */
  const char *button;  /* in the window, the label of one that activates `action`, or NULL */
  const char *action;
} FpAdvice;
