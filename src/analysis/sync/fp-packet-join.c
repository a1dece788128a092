#include "sync/fp-matcher.h"

#define PREFETCH_DISTANCE 16

typedef struct
{
  guint32 hash;
  guint32 first_plus_one;
} Slot;

typedef struct
{
  guint32 hash;
  guint32 next; /* of the same key, or FP_NONE */
  guint32 is_follower;
} Link;

static guint32
hash_key (FpPacketKey key)
{
  guint64 hash = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (key.words); i++)
    {
      hash = (hash ^ key.words[i]) * 0x9e3779b97f4a7c15u;
      hash ^= hash >> 32;
    }
  return (hash * 0xd6e8feb86659fd93u) >> 32;
}

static gboolean
have_same_key (const FpMatching *matching, FpPacketKeyFunc get_key, FpPacketRef a, FpPacketRef b)
{
  const FpPacketKey keys[] = { get_key (matching, a), get_key (matching, b) };

  return memcmp (&keys[0], &keys[1], sizeof keys[0]) == 0;
}

/* Goes backwards, so that each chain runs forwards. */
static Link *
link_equal_keys (const FpMatching *matching, const FpPacketRefs *packets, FpPacketKeyFunc get_key)
{
  const gsize mask = ((gsize)1 << g_bit_storage (packets->len + packets->len / 4)) - 1;
  g_autofree Slot *slots = g_new0 (Slot, mask + 1);
  Link *links = g_new (Link, packets->len);

  for (gsize i = 0; i < packets->len; i++)
    links[i] = (Link){ hash_key (get_key (matching, packets->data[i])), FP_NONE };
  for (gsize i = packets->len; i-- > 0;)
    {
      gsize at = links[i].hash & mask;

      if (i >= PREFETCH_DISTANCE)
        __builtin_prefetch (&slots[links[i - PREFETCH_DISTANCE].hash & mask]);
      while (slots[at].first_plus_one != 0
             && (slots[at].hash != links[i].hash
                 || !have_same_key (matching, get_key, packets->data[i],
                                    packets->data[slots[at].first_plus_one - 1])))
        at = (at + 1) & mask;
      links[i].next = slots[at].first_plus_one - 1;
      if (links[i].next != FP_NONE)
        links[links[i].next].is_follower = TRUE;
      slots[at] = (Slot){ links[i].hash, i + 1 };
    }
  return links;
}

void
fp_join_packets (const FpMatching *matching,
                 const FpPacketRefs *packets,
                 FpPacketKeyFunc get_key,
                 FpPacketGroupFunc take,
                 gpointer user_data)
{
  if (g_cancellable_is_cancelled (matching->draft->cancellable))
    return;

  g_autofree Link *links = link_equal_keys (matching, packets, get_key);
  FpPacketRefs group = { 0 };
  for (gsize i = 0; i < packets->len; i++)
    {
      if (links[i].is_follower || links[i].next == FP_NONE)
        continue;
      group.len = 0;
      for (guint32 member = i; member != FP_NONE; member = links[member].next)
        FP_COLUMN_APPEND (group, packets->data[member]);
      take (group.data, group.len, user_data);
    }
  FP_COLUMN_CLEAR (group);
}

gpointer
fp_packet_list_new (FpMatching *matching)
{
  return g_memdup2 (&(FpPacketList){ matching }, sizeof (FpPacketList));
}

void
fp_packet_list_add (gpointer list, FpPacketRef ref)
{
  FP_COLUMN_APPEND (((FpPacketList *)list)->packets, ref);
}

void
fp_packet_list_free (FpPacketList *list)
{
  FP_COLUMN_CLEAR (list->packets);
  g_free (list);
}
