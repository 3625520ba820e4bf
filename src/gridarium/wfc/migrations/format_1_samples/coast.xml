<set unique="True">
  <tiles>
    <tile name="sea" symmetry="X" weight="4.3"/>
    <tile name="waves" symmetry="X" weight="2"/>
    <tile name="boat" symmetry="X" weight="0.08"/>
    <tile name="grass" symmetry="X" weight="3"/>
    <tile name="flowers" symmetry="X" weight="0.5"/>
    <tile name="oak" symmetry="X" weight="1.6"/>
    <tile name="pine" symmetry="X" weight="1.6"/>
    <tile name="shore" symmetry="T" weight="0.5"/>
    <tile name="cape" symmetry="L" weight="0.25"/>
    <tile name="bay" symmetry="L" weight="0.25"/>
    <tile name="road" symmetry="I" weight="1.3"/>
    <tile name="bend" symmetry="L" weight="0.35"/>
    <tile name="fork" symmetry="T" weight="0.1"/>
    <tile name="house" symmetry="T" weight="0.1"/>
  </tiles>
  <neighbors>
    <neighbor left="sea" right="sea"/>
    <neighbor left="sea" right="waves"/>
    <neighbor left="sea" right="boat"/>
    <neighbor left="sea" right="shore 3"/>
    <neighbor left="sea" right="cape 0"/>
    <neighbor left="waves" right="waves"/>
    <neighbor left="waves" right="boat"/>
    <neighbor left="waves" right="shore 3"/>
    <neighbor left="waves" right="cape 0"/>
    <neighbor left="boat" right="boat"/>
    <neighbor left="boat" right="shore 3"/>
    <neighbor left="boat" right="cape 0"/>
    <neighbor left="grass" right="grass"/>
    <neighbor left="grass" right="flowers"/>
    <neighbor left="grass" right="oak"/>
    <neighbor left="grass" right="pine"/>
    <neighbor left="grass" right="shore 1"/>
    <neighbor left="grass" right="bay 0"/>
    <neighbor left="grass" right="road 1"/>
    <neighbor left="grass" right="bend 0"/>
    <neighbor left="grass" right="fork 1"/>
    <neighbor left="grass" right="house 0"/>
    <neighbor left="grass" right="house 1"/>
    <neighbor left="flowers" right="flowers"/>
    <neighbor left="flowers" right="oak"/>
    <neighbor left="flowers" right="pine"/>
    <neighbor left="flowers" right="shore 1"/>
    <neighbor left="flowers" right="bay 0"/>
    <neighbor left="flowers" right="road 1"/>
    <neighbor left="flowers" right="bend 0"/>
    <neighbor left="flowers" right="fork 1"/>
    <neighbor left="flowers" right="house 0"/>
    <neighbor left="flowers" right="house 1"/>
    <neighbor left="oak" right="oak"/>
    <neighbor left="oak" right="pine"/>
    <neighbor left="oak" right="shore 1"/>
    <neighbor left="oak" right="bay 0"/>
    <neighbor left="oak" right="road 1"/>
    <neighbor left="oak" right="bend 0"/>
    <neighbor left="oak" right="fork 1"/>
    <neighbor left="oak" right="house 0"/>
    <neighbor left="oak" right="house 1"/>
    <neighbor left="pine" right="pine"/>
    <neighbor left="pine" right="shore 1"/>
    <neighbor left="pine" right="bay 0"/>
    <neighbor left="pine" right="road 1"/>
    <neighbor left="pine" right="bend 0"/>
    <neighbor left="pine" right="fork 1"/>
    <neighbor left="pine" right="house 0"/>
    <neighbor left="pine" right="house 1"/>
    <neighbor left="shore 0" right="shore 0"/>
    <neighbor left="shore 0" right="cape 1"/>
    <neighbor left="shore 0" right="bay 2"/>
    <neighbor left="shore 1" right="shore 3"/>
    <neighbor left="shore 1" right="cape 0"/>
    <neighbor left="shore 3" right="shore 1"/>
    <neighbor left="shore 3" right="bay 0"/>
    <neighbor left="shore 3" right="road 1"/>
    <neighbor left="shore 3" right="bend 0"/>
    <neighbor left="shore 3" right="fork 1"/>
    <neighbor left="shore 3" right="house 0"/>
    <neighbor left="shore 3" right="house 1"/>
    <neighbor left="cape 0" right="cape 1"/>
    <neighbor left="cape 0" right="bay 2"/>
    <neighbor left="cape 1" right="cape 0"/>
    <neighbor left="cape 1" right="cape 3"/>
    <neighbor left="bay 0" right="bay 1"/>
    <neighbor left="bay 1" right="bay 0"/>
    <neighbor left="bay 1" right="bay 3"/>
    <neighbor left="bay 1" right="road 1"/>
    <neighbor left="bay 1" right="bend 0"/>
    <neighbor left="bay 1" right="bend 3"/>
    <neighbor left="bay 1" right="fork 1"/>
    <neighbor left="bay 1" right="house 0"/>
    <neighbor left="bay 1" right="house 1"/>
    <neighbor left="bay 1" right="house 2"/>
    <neighbor left="road 0" right="road 0"/>
    <neighbor left="road 0" right="bend 1"/>
    <neighbor left="road 0" right="fork 0"/>
    <neighbor left="road 0" right="fork 3"/>
    <neighbor left="road 0" right="house 3"/>
    <neighbor left="road 1" right="road 1"/>
    <neighbor left="road 1" right="bend 0"/>
    <neighbor left="road 1" right="fork 1"/>
    <neighbor left="road 1" right="house 0"/>
    <neighbor left="road 1" right="house 1"/>
    <neighbor left="bend 0" right="bend 1"/>
    <neighbor left="bend 0" right="bend 2"/>
    <neighbor left="bend 0" right="fork 0"/>
    <neighbor left="bend 0" right="fork 2"/>
    <neighbor left="bend 0" right="fork 3"/>
    <neighbor left="bend 0" right="house 3"/>
    <neighbor left="bend 1" right="bend 0"/>
    <neighbor left="bend 1" right="bend 3"/>
    <neighbor left="bend 1" right="fork 1"/>
    <neighbor left="bend 1" right="house 0"/>
    <neighbor left="bend 1" right="house 1"/>
    <neighbor left="bend 1" right="house 2"/>
    <neighbor left="fork 0" right="fork 0"/>
    <neighbor left="fork 0" right="fork 2"/>
    <neighbor left="fork 0" right="fork 3"/>
    <neighbor left="fork 0" right="house 3"/>
    <neighbor left="fork 1" right="fork 3"/>
    <neighbor left="fork 1" right="house 3"/>
    <neighbor left="fork 3" right="fork 1"/>
    <neighbor left="fork 3" right="house 0"/>
    <neighbor left="fork 3" right="house 1"/>
  </neighbors>
  <subsets>
    <subset name="wild">
      <tile name="sea"/>
      <tile name="waves"/>
      <tile name="grass"/>
      <tile name="flowers"/>
      <tile name="oak"/>
      <tile name="pine"/>
      <tile name="shore"/>
      <tile name="cape"/>
      <tile name="bay"/>
    </subset>
  </subsets>
</set>
