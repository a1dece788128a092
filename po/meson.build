# scripts/update-translations generates POTFILES, so nobody has to keep that list.
import('i18n').gettext(meson.project_name(), preset: 'glib')
