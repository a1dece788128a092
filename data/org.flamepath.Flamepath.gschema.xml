<?xml version="1.0" encoding="UTF-8"?>
<!-- Users keep these values from release to release: add keys, but never change one's type or
     meaning. -->
<schemalist gettext-domain="flamepath">
  <schema id="org.flamepath.Flamepath" path="/org/flamepath/Flamepath/">
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="sidebar-visible" type="b">
      <default>true</default>
      <summary>Whether a new window shows the thread list</summary>
    </key>
    <key name="pane-sizes" type="a{sd}">
      <default>{}</default>
      <summary>Sizes of panes, by name</summary>
      <description>A number between 0 and 1 is the share of the first pane. A larger one is its size in pixels, and a negative one is the size of the second pane.</description>
    </key>
    <key name="recent-traces" type="aa{sv}">
      <default>[]</default>
      <summary>Recent traces, newest first</summary>
      <description>Each has “paths”, and may have “sysroots” and “symbol-files”. All three are arrays of byte strings. “load-from” and “load-to” may each give whether a time counts from the first event, and its nanoseconds. “folded-counts” may be 1 or 2. Other members are ignored.</description>
    </key>
  </schema>
</schemalist>
