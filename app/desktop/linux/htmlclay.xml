<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-htmlclay">
    <comment>htmlclay page</comment>
    <sub-class-of type="text/html"/>
    <icon name="htmlclay"/>
    <glob pattern="*.htmlclay" weight="80"/>
  </mime-type>
</mime-info>
