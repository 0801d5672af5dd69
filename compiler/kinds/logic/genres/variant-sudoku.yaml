boards: square
cells: 1..n
numbers: {gap: 5}
outside: {sandwich: sN, x-sum: xN}
paths:
  {thermo: [], arrow: [], cage: [], whisper: [], renban: [], little killer: [], white: [],
   black: [], X: [], V: [], quadruple: [], between: [], region sum: []}
look:
  paths:
    {thermo: thermometer, arrow: arrow, cage: cage, whisper: line, renban: line,
     little killer: pointer, white: white dot, black: black dot, X: text, V: text,
     quadruple: circle, between: dumbbell, region sum: line}
rules:
  - {each: [row, column, box], distinct: value,
     say: "No digit repeats in a row, a column or a box"}
  - {each: thermo, order: rising,
     say: Digits rise along a thermometer from its bulb}
  - {each: arrow, sum: first,
     say: The digits on an arrow add up to the digit in its circle}
  - {each: cage, distinct: value,
     say: No digit repeats in a cage}
  - {each: cage, sum: clue,
     say: A cage adds up to its number}
  - {each: {steps: whisper}, difference: gap..any,
     say: Neighbours on a whisper line differ by the gap or more}
  - {each: renban, consecutive: value,
     say: "A renban line holds consecutive digits, in any order"}
  - {each: little killer, sum: clue,
     say: A number with an arrow is the sum of that diagonal}
  - {each: white, difference: 1,
     say: A white dot joins consecutive digits}
  - {each: black, quotient: 2,
     say: A black dot joins a digit and its double}
  - {each: X, sum: 10,
     say: The digits at an X add up to 10}
  - {each: V, sum: 5,
     say: The digits at a V add up to 5}
  - {each: quadruple, has: clue,
     say: The digits in a circle on a corner stand round it}
  - {each: between, order: between,
     say: The digits on a line between two circles lie between those in the circles}
  - {each: region sum, equal: box sums,
     say: A region sum line has the same sum in each box that it passes}
  - {each: sandwich, in: ray, between: [1, n], sum: clue,
     say: A number with s is the sum of the digits between the lowest and the highest}
  - {each: x-sum, in: ray, only: {within: value}, sum: clue,
     say: A number with x is the sum of as many digits as the first one says}
making:
  size: 6
  sorts: 3
  givens: true
  sides: {9: {numbers: {gap: 5}}}
