<copa-corpus>
<item id="0" asks-for="effect" most-plausible-alternative="1"><p>The kettle boiled.</p><a1>Ann made tea.</a1><a2><![CDATA[Ann lost her keys.]]></a2></item>
<item id="1" asks-for="cause" most-plausible-alternative="2"><p>The floor was wet.</p><a1>The sun rose.</a1><a2><![CDATA[I spilled the bucket.]]></a2></item>
<item id="2" asks-for="effect" most-plausible-alternative="1"><p>The boy tripped.</p><a1>He grazed his knee.</a1><a2><![CDATA[He was given a <b>prize</b>.]]></a2></item>
</copa-corpus>
