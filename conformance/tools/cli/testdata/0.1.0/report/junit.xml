<?xml version="1.0"?>
<testsuites>
  <testsuite name="gnomon" tests="3" failures="1" errors="0" skipped="0" time="0.140">
    <properties>
      <property name="device" value="reference: gnomon reference, 0.1.0; software renderer, behind the injected fault F3: Back faces use the front faces' stencil operations" />
    </properties>
    <testcase name="scenes/box.json" classname="reference" time="0.005">
      <failure message="fail: capture &quot;stencil-0&quot;, stencil: 7 wrong pixels; the first, (14, 3), is 2; permitted: 0">A box over a floor
capture "stencil-0", stencil: 7 wrong pixels; the first, (14, 3), is 2; permitted: 0
capture "color", color: 6 wrong pixels; the first, (14, 3), is (41, 41, 41, 255); permitted: (154 to 156, 154 to 156, 154 to 156, 255)
gnomon run scenes/box.json --driver reference --goldens goldens --inject F3 --out gnomon-repeat</failure>
    </testcase>
    <testcase name="scenes/frame.json" classname="reference" time="0.012" />
    <testcase name="scenes/planar.json" classname="reference" time="0.007" />
  </testsuite>
</testsuites>
