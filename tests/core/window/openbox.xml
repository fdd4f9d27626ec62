<?xml version="1.0" encoding="UTF-8"?>
<!-- No mouse bindings. With them Openbox freezes the pointer at each click, and Xvfb then drops
     some clicks of a burst before any program sees them (xev loses them too). -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <mouse/>
</openbox_config>
