#include "model/fp-names.h"

#include "base/fp-text.h"

typedef struct
{
  const char *text;
  gsize length;
} Spelling;

struct FpNames
{
  GStringChunk *chunk;
  GPtrArray *strings;
  GHashTable *ids; /* Spelling -> FpNameId. An unsafe spelling leads to its sanitised form's id. */
};

static guint
hash_spelling (gconstpointer data)
{
  const Spelling *spelling = data;
  guint64 hash = spelling->length;

  for (gsize at = 0; at < spelling->length; at += sizeof (guint64))
    {
      guint64 word = 0;
      if (G_LIKELY (spelling->length - at >= sizeof word))
        memcpy (&word, spelling->text + at, sizeof word);
      else
        for (gsize i = at; i < spelling->length; i++)
          word = word << 8 | (guchar)spelling->text[i];
      hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
      hash ^= hash >> 32;
    }
  return hash;
}

static gboolean
spellings_equal (gconstpointer a, gconstpointer b)
{
  const Spelling *first = a;
  const Spelling *second = b;

  return first->length == second->length && memcmp (first->text, second->text, first->length) == 0;
}

FpNames *
fp_names_new (void)
{
  FpNames *names = g_new0 (FpNames, 1);

  names->chunk = g_string_chunk_new (16384);
  names->strings = g_ptr_array_new ();
  names->ids = g_hash_table_new_full (hash_spelling, spellings_equal, g_free, NULL);
  fp_names_intern (names, "", 0);
  return names;
}

void
fp_names_free (FpNames *names)
{
  g_hash_table_unref (names->ids);
  g_ptr_array_unref (names->strings);
  g_string_chunk_free (names->chunk);
  g_free (names);
}

static char *
add_spelling (FpNames *names, const Spelling *spelling, FpNameId id)
{
  char *copy = g_string_chunk_insert_len (names->chunk, spelling->text, spelling->length);
  const Spelling key = { copy, spelling->length };

  g_hash_table_insert (names->ids, g_memdup2 (&key, sizeof key), GUINT_TO_POINTER (id));
  return copy;
}

FpNameId
fp_names_intern (FpNames *names, const char *text, gssize length)
{
  const Spelling given = { text, length < 0 ? strlen (text) : (gsize)length };
  gpointer id;

  if (g_hash_table_lookup_extended (names->ids, &given, NULL, &id))
    return GPOINTER_TO_UINT (id);

  g_autofree char *safe_text = fp_text_sanitize (text, given.length);
  const Spelling safe = { safe_text, strlen (safe_text) };

  if (!g_hash_table_lookup_extended (names->ids, &safe, NULL, &id))
    {
      id = GUINT_TO_POINTER (names->strings->len);
      g_ptr_array_add (names->strings, add_spelling (names, &safe, GPOINTER_TO_UINT (id)));
    }
  if (!spellings_equal (&given, &safe))
    add_spelling (names, &given, GPOINTER_TO_UINT (id));
  return GPOINTER_TO_UINT (id);
}

const char *
fp_names_get (const FpNames *names, FpNameId id)
{
  return names->strings->pdata[id];
}

guint
fp_names_get_count (const FpNames *names)
{
  return names->strings->len;
}
