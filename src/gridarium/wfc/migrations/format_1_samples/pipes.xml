<set>
  <tiles>
    <tile name="plate" symmetry="X" weight="2.5"/>
    <tile name="straight" symmetry="I" weight="1.4"/>
    <tile name="bend" symmetry="L" weight="0.7"/>
    <tile name="tee" symmetry="T" weight="0.12"/>
    <tile name="bridge" symmetry="I" weight="0.3"/>
    <tile name="valve" symmetry="I" weight="0.15"/>
    <tile name="tank" symmetry="T" weight="0.04"/>
  </tiles>
  <neighbors>
    <neighbor left="plate" right="plate"/>
    <neighbor left="plate" right="straight 1"/>
    <neighbor left="plate" right="bend 0"/>
    <neighbor left="plate" right="tee 1"/>
    <neighbor left="plate" right="valve 1"/>
    <neighbor left="plate" right="tank 0"/>
    <neighbor left="plate" right="tank 1"/>
    <neighbor left="straight 0" right="straight 0"/>
    <neighbor left="straight 0" right="bend 1"/>
    <neighbor left="straight 0" right="tee 0"/>
    <neighbor left="straight 0" right="tee 3"/>
    <neighbor left="straight 0" right="bridge 0"/>
    <neighbor left="straight 0" right="valve 0"/>
    <neighbor left="straight 0" right="tank 3"/>
    <neighbor left="straight 1" right="straight 1"/>
    <neighbor left="straight 1" right="bend 0"/>
    <neighbor left="straight 1" right="tee 1"/>
    <neighbor left="straight 1" right="valve 1"/>
    <neighbor left="straight 1" right="tank 0"/>
    <neighbor left="straight 1" right="tank 1"/>
    <neighbor left="bend 0" right="bend 1"/>
    <neighbor left="bend 0" right="bend 2"/>
    <neighbor left="bend 0" right="tee 0"/>
    <neighbor left="bend 0" right="tee 2"/>
    <neighbor left="bend 0" right="tee 3"/>
    <neighbor left="bend 0" right="bridge 0"/>
    <neighbor left="bend 0" right="bridge 1"/>
    <neighbor left="bend 0" right="valve 0"/>
    <neighbor left="bend 0" right="tank 3"/>
    <neighbor left="bend 1" right="bend 0"/>
    <neighbor left="bend 1" right="bend 3"/>
    <neighbor left="bend 1" right="tee 1"/>
    <neighbor left="bend 1" right="valve 1"/>
    <neighbor left="bend 1" right="tank 0"/>
    <neighbor left="bend 1" right="tank 1"/>
    <neighbor left="bend 1" right="tank 2"/>
    <neighbor left="tee 0" right="tee 0"/>
    <neighbor left="tee 0" right="tee 2"/>
    <neighbor left="tee 0" right="tee 3"/>
    <neighbor left="tee 0" right="bridge 0"/>
    <neighbor left="tee 0" right="bridge 1"/>
    <neighbor left="tee 0" right="valve 0"/>
    <neighbor left="tee 0" right="tank 3"/>
    <neighbor left="tee 1" right="tee 3"/>
    <neighbor left="tee 1" right="bridge 0"/>
    <neighbor left="tee 1" right="valve 0"/>
    <neighbor left="tee 1" right="tank 3"/>
    <neighbor left="tee 3" right="tee 1"/>
    <neighbor left="tee 3" right="valve 1"/>
    <neighbor left="tee 3" right="tank 0"/>
    <neighbor left="tee 3" right="tank 1"/>
    <neighbor left="bridge 0" right="bridge 0"/>
    <neighbor left="bridge 0" right="valve 0"/>
    <neighbor left="bridge 0" right="tank 3"/>
    <neighbor left="valve 0" right="tank 3"/>
    <neighbor left="valve 1" right="tank 0"/>
    <neighbor left="valve 1" right="tank 1"/>
    <neighbor left="straight 0" right="bridge 1"/>
    <neighbor left="tee 1" right="bridge 1"/>
    <neighbor left="bridge 1" right="bridge 1"/>
    <neighbor left="bridge 1" right="valve 0"/>
    <neighbor left="bridge 1" right="tank 3"/>
    <neighbor left="bridge 0" right="bridge 1"/>
  </neighbors>
  <subsets>
    <subset name="loops">
      <tile name="plate"/>
      <tile name="straight"/>
      <tile name="bend"/>
      <tile name="bridge"/>
    </subset>
  </subsets>
</set>
