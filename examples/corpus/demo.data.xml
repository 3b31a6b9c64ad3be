<?xml version="1.0" encoding="UTF-8"?>
<!-- Written for this project and model-labelled with WordNet 3.0 keys. A demonstration, not a benchmark. -->
<corpus lang="en" source="demo">
<text id="d000">
<sentence id="d000.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d000.s000.t000" lemma="fisherman" pos="NOUN">fisherman</instance>
<instance id="d000.s000.t001" lemma="sit" pos="VERB">sat</instance>
<wf lemma="on" pos="ADP">on</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s000.t002" lemma="muddy" pos="ADJ">muddy</instance>
<instance id="d000.s000.t003" lemma="bank" pos="NOUN">bank</instance>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d000.s000.t004" lemma="cast" pos="VERB">cast</instance>
<wf lemma="his" pos="PRON">his</wf>
<instance id="d000.s000.t005" lemma="line" pos="NOUN">line</instance>
<wf lemma="into" pos="ADP">into</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s000.t006" lemma="current" pos="NOUN">current</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s001">
<wf lemma="he" pos="PRON">He</wf>
<wf lemma="have" pos="VERB">had</wf>
<instance id="d000.s001.t000" lemma="catch" pos="VERB">caught</instance>
<wf lemma="two" pos="NUM">two</wf>
<instance id="d000.s001.t001" lemma="bass" pos="NOUN">bass</instance>
<wf lemma="and" pos="CONJ">and</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d000.s001.t002" lemma="pike" pos="NOUN">pike</instance>
<wf lemma="before" pos="ADP">before</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s001.t003" lemma="sun" pos="NOUN">sun</instance>
<instance id="d000.s001.t004" lemma="rise" pos="VERB">rose</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s002">
<wf lemma="a" pos="DET">A</wf>
<instance id="d000.s002.t000" lemma="crane" pos="NOUN">crane</instance>
<instance id="d000.s002.t001" lemma="wade" pos="VERB">waded</instance>
<instance id="d000.s002.t002" lemma="slowly" pos="ADV">slowly</instance>
<wf lemma="through" pos="ADP">through</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s002.t003" lemma="reed" pos="NOUN">reeds</instance>
<wf lemma="," pos=".">,</wf>
<instance id="d000.s002.t004" lemma="hold" pos="VERB">holding</instance>
<wf lemma="a" pos="DET">a</wf>
<instance id="d000.s002.t005" lemma="frog" pos="NOUN">frog</instance>
<wf lemma="in" pos="ADP">in</wf>
<wf lemma="its" pos="PRON">its</wf>
<instance id="d000.s002.t006" lemma="bill" pos="NOUN">bill</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s003">
<instance id="d000.s003.t000" lemma="cold" pos="ADJ">Cold</instance>
<instance id="d000.s003.t001" lemma="water" pos="NOUN">water</instance>
<wf lemma="from" pos="ADP">from</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d000.s003.t002" lemma="spring" pos="NOUN">spring</instance>
<instance id="d000.s003.t003" lemma="feed" pos="VERB">feeds</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s003.t004" lemma="stream" pos="NOUN">stream</instance>
<wf lemma="near" pos="ADP">near</wf>
<wf lemma="its" pos="PRON">its</wf>
<instance id="d000.s003.t005" lemma="mouth" pos="NOUN">mouth</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s004">
<wf lemma="a" pos="DET">A</wf>
<instance id="d000.s004.t000" lemma="school" pos="NOUN">school</instance>
<wf lemma="of" pos="ADP">of</wf>
<instance id="d000.s004.t001" lemma="small" pos="ADJ">small</instance>
<instance id="d000.s004.t002" lemma="fish" pos="NOUN">fish</instance>
<instance id="d000.s004.t003" lemma="swim" pos="VERB">swam</instance>
<wf lemma="over" pos="ADP">over</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s004.t004" lemma="rocky" pos="ADJ">rocky</instance>
<instance id="d000.s004.t005" lemma="bed" pos="NOUN">bed</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d000.s005">
<wf lemma="he" pos="PRON">He</wf>
<instance id="d000.s005.t000" lemma="scrape" pos="VERB">scraped</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d000.s005.t001" lemma="scale" pos="NOUN">scales</instance>
<wf lemma="off" pos="ADP">off</wf>
<wf lemma="with" pos="ADP">with</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d000.s005.t002" lemma="sharp" pos="ADJ">sharp</instance>
<instance id="d000.s005.t003" lemma="knife" pos="NOUN">knife</instance>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d000.s005.t004" lemma="light" pos="VERB">lit</instance>
<wf lemma="a" pos="DET">a</wf>
<instance id="d000.s005.t005" lemma="fire" pos="NOUN">fire</instance>
<wf lemma="with" pos="ADP">with</wf>
<wf lemma="his" pos="PRON">his</wf>
<wf lemma="last" pos="ADJ">last</wf>
<instance id="d000.s005.t006" lemma="match" pos="NOUN">match</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
<text id="d001">
<sentence id="d001.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d001.s000.t000" lemma="bank" pos="NOUN">bank</instance>
<instance id="d001.s000.t001" lemma="raise" pos="VERB">raised</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s000.t002" lemma="interest" pos="NOUN">interest</instance>
<wf lemma="on" pos="ADP">on</wf>
<wf lemma="its" pos="PRON">its</wf>
<instance id="d001.s000.t003" lemma="loan" pos="NOUN">loans</instance>
<wf lemma="in" pos="ADP">in</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s000.t004" lemma="second" pos="ADJ">second</instance>
<instance id="d001.s000.t005" lemma="quarter" pos="NOUN">quarter</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d001.s001">
<wf lemma="a" pos="DET">A</wf>
<instance id="d001.s001.t000" lemma="small" pos="ADJ">small</instance>
<instance id="d001.s001.t001" lemma="firm" pos="NOUN">firm</instance>
<wf lemma="could" pos="VERB">could</wf>
<wf lemma="not" pos="ADV">not</wf>
<instance id="d001.s001.t002" lemma="pay" pos="VERB">pay</instance>
<wf lemma="its" pos="PRON">its</wf>
<instance id="d001.s001.t003" lemma="bill" pos="NOUN">bills</instance>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d001.s001.t004" lemma="close" pos="VERB">closed</instance>
<wf lemma="a" pos="DET">a</wf>
<instance id="d001.s001.t005" lemma="plant" pos="NOUN">plant</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d001.s002">
<wf lemma="its" pos="PRON">Its</wf>
<instance id="d001.s002.t000" lemma="share" pos="NOUN">shares</instance>
<instance id="d001.s002.t001" lemma="fall" pos="VERB">fell</instance>
<instance id="d001.s002.t002" lemma="sharply" pos="ADV">sharply</instance>
<wf lemma="," pos=".">,</wf>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d001.s002.t003" lemma="investor" pos="NOUN">investors</instance>
<instance id="d001.s002.t004" lemma="sell" pos="VERB">sold</instance>
<wf lemma="their" pos="PRON">their</wf>
<instance id="d001.s002.t005" lemma="bond" pos="NOUN">bonds</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d001.s003">
<wf lemma="the" pos="DET">The</wf>
<instance id="d001.s003.t000" lemma="board" pos="NOUN">board</instance>
<instance id="d001.s003.t001" lemma="meet" pos="VERB">met</instance>
<wf lemma="on" pos="ADP">on</wf>
<wf lemma="monday" pos="NOUN">Monday</wf>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d001.s003.t002" lemma="fire" pos="VERB">fired</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s003.t003" lemma="head" pos="NOUN">head</instance>
<wf lemma="of" pos="ADP">of</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s003.t004" lemma="company" pos="NOUN">company</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d001.s004">
<wf lemma="``" pos=".">``</wf>
<wf lemma="we" pos="PRON">We</wf>
<instance id="d001.s004.t000" lemma="need" pos="VERB">need</instance>
<instance id="d001.s004.t001" lemma="fresh" pos="ADJ">fresh</instance>
<instance id="d001.s004.t002" lemma="capital" pos="NOUN">capital</instance>
<wf lemma="," pos=".">,</wf>
<wf lemma="''" pos=".">''</wf>
<instance id="d001.s004.t003" lemma="say" pos="VERB">said</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s004.t004" lemma="woman" pos="NOUN">woman</instance>
<wf lemma="who" pos="PRON">who</wf>
<wf lemma="now" pos="ADV">now</wf>
<instance id="d001.s004.t005" lemma="run" pos="VERB">runs</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s004.t006" lemma="business" pos="NOUN">business</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d001.s005">
<wf lemma="she" pos="PRON">She</wf>
<instance id="d001.s005.t000" lemma="write" pos="VERB">wrote</instance>
<wf lemma="a" pos="DET">a</wf>
<instance id="d001.s005.t001" lemma="check" pos="NOUN">check</instance>
<wf lemma="," pos=".">,</wf>
<wf lemma="although" pos="ADP">although</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d001.s005.t002" lemma="balance" pos="NOUN">balance</instance>
<wf lemma="of" pos="ADP">of</wf>
<wf lemma="her" pos="PRON">her</wf>
<instance id="d001.s005.t003" lemma="account" pos="NOUN">account</instance>
<wf lemma="be" pos="VERB">was</wf>
<instance id="d001.s005.t004" lemma="low" pos="ADJ">low</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
<text id="d002">
<sentence id="d002.s000">
<wf lemma="the" pos="DET">The</wf>
<instance id="d002.s000.t000" lemma="concert" pos="NOUN">concert</instance>
<instance id="d002.s000.t001" lemma="take_place" pos="VERB">took place</instance>
<wf lemma="in" pos="ADP">in</wf>
<wf lemma="an" pos="DET">an</wf>
<instance id="d002.s000.t002" lemma="old" pos="ADJ">old</instance>
<instance id="d002.s000.t003" lemma="church" pos="NOUN">church</instance>
<wf lemma="with" pos="ADP">with</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d002.s000.t004" lemma="fine" pos="ADJ">fine</instance>
<instance id="d002.s000.t005" lemma="organ" pos="NOUN">organ</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d002.s001">
<wf lemma="the" pos="DET">The</wf>
<instance id="d002.s001.t000" lemma="conductor" pos="NOUN">conductor</instance>
<instance id="d002.s001.t001" lemma="open" pos="VERB">opened</instance>
<wf lemma="the" pos="DET">the</wf>
<instance id="d002.s001.t002" lemma="score" pos="NOUN">score</instance>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d002.s001.t003" lemma="lift" pos="VERB">lifted</instance>
<wf lemma="his" pos="PRON">his</wf>
<instance id="d002.s001.t004" lemma="baton" pos="NOUN">baton</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d002.s002">
<wf lemma="the" pos="DET">The</wf>
<instance id="d002.s002.t000" lemma="first" pos="ADJ">first</instance>
<instance id="d002.s002.t001" lemma="movement" pos="NOUN">movement</instance>
<instance id="d002.s002.t002" lemma="begin" pos="VERB">begins</instance>
<instance id="d002.s002.t003" lemma="softly" pos="ADV">softly</instance>
<wf lemma="in" pos="ADP">in</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d002.s002.t004" lemma="minor" pos="ADJ">minor</instance>
<instance id="d002.s002.t005" lemma="key" pos="NOUN">key</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d002.s003">
<wf lemma="a" pos="DET">A</wf>
<instance id="d002.s003.t000" lemma="violinist" pos="NOUN">violinist</instance>
<instance id="d002.s003.t001" lemma="draw" pos="VERB">drew</instance>
<wf lemma="her" pos="PRON">her</wf>
<instance id="d002.s003.t002" lemma="bow" pos="NOUN">bow</instance>
<wf lemma="across" pos="ADP">across</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d002.s003.t003" lemma="string" pos="NOUN">strings</instance>
<wf lemma="and" pos="CONJ">and</wf>
<instance id="d002.s003.t004" lemma="play" pos="VERB">played</instance>
<wf lemma="one" pos="NUM">one</wf>
<instance id="d002.s003.t005" lemma="long" pos="ADJ">long</instance>
<instance id="d002.s003.t006" lemma="note" pos="NOUN">note</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d002.s004">
<wf lemma="the" pos="DET">The</wf>
<instance id="d002.s004.t000" lemma="bass" pos="NOUN">bass</instance>
<instance id="d002.s004.t001" lemma="sing" pos="VERB">sang</instance>
<wf lemma="the" pos="DET">the</wf>
<wf lemma="last" pos="ADJ">last</wf>
<instance id="d002.s004.t002" lemma="bar" pos="NOUN">bars</instance>
<wf lemma="of" pos="ADP">of</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d002.s004.t003" lemma="piece" pos="NOUN">piece</instance>
<wf lemma="at" pos="ADP">at</wf>
<wf lemma="a" pos="DET">a</wf>
<wf lemma="very" pos="ADV">very</wf>
<instance id="d002.s004.t004" lemma="low" pos="ADJ">low</instance>
<instance id="d002.s004.t005" lemma="pitch" pos="NOUN">pitch</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d002.s005">
<instance id="d002.s005.t000" lemma="fan" pos="NOUN">Fans</instance>
<wf lemma="who" pos="PRON">who</wf>
<wf lemma="do" pos="VERB">did</wf>
<wf lemma="not" pos="ADV">n't</wf>
<wf lemma="have" pos="VERB">have</wf>
<wf lemma="a" pos="DET">a</wf>
<instance id="d002.s005.t001" lemma="seat" pos="NOUN">seat</instance>
<instance id="d002.s005.t002" lemma="stand" pos="VERB">stood</instance>
<wf lemma="beside" pos="ADP">beside</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d002.s005.t003" lemma="stage" pos="NOUN">stage</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
<text id="d003">
<sentence id="d003.s000">
<wf lemma="a" pos="DET">A</wf>
<instance id="d003.s000.t000" lemma="crane" pos="NOUN">crane</instance>
<instance id="d003.s000.t001" lemma="lift" pos="VERB">lifted</instance>
<instance id="d003.s000.t002" lemma="steel" pos="NOUN">steel</instance>
<instance id="d003.s000.t003" lemma="beam" pos="NOUN">beams</instance>
<wf lemma="onto" pos="ADP">onto</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d003.s000.t004" lemma="third" pos="ADJ">third</instance>
<instance id="d003.s000.t005" lemma="floor" pos="NOUN">floor</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d003.s001">
<wf lemma="the" pos="DET">The</wf>
<instance id="d003.s001.t000" lemma="carpenter" pos="NOUN">carpenter</instance>
<instance id="d003.s001.t001" lemma="drive" pos="VERB">drove</instance>
<wf lemma="a" pos="DET">a</wf>
<instance id="d003.s001.t002" lemma="nail" pos="NOUN">nail</instance>
<wf lemma="into" pos="ADP">into</wf>
<wf lemma="each" pos="DET">each</wf>
<instance id="d003.s001.t003" lemma="board" pos="NOUN">board</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
<sentence id="d003.s002">
<instance id="d003.s002.t000" lemma="worker" pos="NOUN">Workers</instance>
<instance id="d003.s002.t001" lemma="give_up" pos="VERB">gave up</instance>
<wf lemma="when" pos="ADV">when</wf>
<wf lemma="the" pos="DET">the</wf>
<instance id="d003.s002.t002" lemma="engine" pos="NOUN">engine</instance>
<instance id="d003.s002.t003" lemma="fail" pos="VERB">failed</instance>
<wf lemma="." pos=".">.</wf>
</sentence>
</text>
</corpus>
