<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/flamepath/Flamepath">
    <file>style.css</file>
    <file>ui/fp-advice-view.ui</file>
    <file>ui/fp-baseline-bar.ui</file>
    <file>ui/fp-clocks-page.ui</file>
    <file>ui/fp-details.ui</file>
    <file>ui/fp-events-pane.ui</file>
    <file>ui/fp-event-editor.ui</file>
    <file>ui/fp-event-row.ui</file>
    <file>ui/fp-flame-pane.ui</file>
    <file>ui/fp-functions-page.ui</file>
    <file>ui/fp-notices.ui</file>
    <file>ui/fp-offset-form.ui</file>
    <file>ui/fp-path-page.ui</file>
    <file>ui/fp-path-panel.ui</file>
    <file>ui/fp-range-bar.ui</file>
    <file>ui/fp-range-dialog.ui</file>
    <file>ui/fp-search-bar.ui</file>
    <file>ui/fp-thread-list.ui</file>
    <file>ui/fp-thread-picker.ui</file>
    <file>ui/fp-timeline-page.ui</file>
    <file>ui/fp-warning-row.ui</file>
    <file>ui/fp-warnings.ui</file>
    <file>ui/fp-welcome.ui</file>
    <file>ui/fp-window.ui</file>
  </gresource>
  <gresource prefix="/org/flamepath/Flamepath/icons/scalable/actions">
    <file alias="fp-clock-symbolic.svg">icons/fp-clock-symbolic.svg</file>
    <file alias="fp-flame-symbolic.svg">icons/fp-flame-symbolic.svg</file>
    <file alias="fp-functions-symbolic.svg">icons/fp-functions-symbolic.svg</file>
    <file alias="fp-path-symbolic.svg">icons/fp-path-symbolic.svg</file>
    <file alias="fp-sidebar-symbolic.svg">icons/fp-sidebar-symbolic.svg</file>
    <file alias="fp-timeline-symbolic.svg">icons/fp-timeline-symbolic.svg</file>
    <file alias="org.flamepath.Flamepath.svg">icons/org.flamepath.Flamepath.svg</file>
    <file alias="org.flamepath.Flamepath-symbolic.svg">icons/org.flamepath.Flamepath-symbolic.svg</file>
  </gresource>
</gresources>
