/* The tests know this file's lines. */
int outer (int x);

static int
inner (int x)
{
  return x * 3;
}

int
outer (int x)
{
  return inner (x) + 1;
}

int
main (void)
{
  return outer (1);
}
