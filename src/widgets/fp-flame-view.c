#include "widgets/fp-flame-view.h"
