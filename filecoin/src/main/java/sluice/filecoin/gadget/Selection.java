package sluice.filecoin.gadget;

import java.util.ArrayList;
import java.util.List;
import sluice.groth16.synthesis.ConstraintSystem;

/** Moves numbers about under the control of index bits, which come least significant first. */
public final class Selection {
    private Selection() {}

    /** The entry at an index, in a list with one entry for each value of the index. */
    public static Num select(ConstraintSystem cs, List<Num> entries, List<Bit> index) {
        List<Num> left = entries;
        for (Bit bit : index.reversed()) {
            int half = left.size() / 2;
            List<Num> chosen = new ArrayList<>(half);
            for (int i = 0; i < half; i++) {
                chosen.add(pick(cs, bit, left.get(i), left.get(half + i)));
            }
            left = chosen;
        }
        return left.getFirst();
    }

    /** The children of a binary or 8-ary tree node: the siblings, with the node put in at the index. */
    static List<Num> insert(ConstraintSystem cs, Num node, List<Num> siblings, List<Bit> index) {
        return switch (siblings.size()) {
            case 1 ->
                List.of(
                        pick(cs, index.getFirst(), node, siblings.getFirst()),
                        pick(cs, index.getFirst(), siblings.getFirst(), node));
            case 7 -> insertAmongSeven(cs, node, siblings, index);
            default -> throw new IllegalArgumentException("no tree has arity " + (siblings.size() + 1));
        };
    }

    /**
     * The top index bit says which half the node goes to. Each child is worked out for the case that this is the
     * child's own half, and then the top bit picks between that and the sibling which the child is otherwise.
     */
    private static List<Num> insertAmongSeven(ConstraintSystem cs, Num node, List<Num> siblings, List<Bit> index) {
        Bit odd = index.get(0);
        Bit secondPair = index.get(1);
        Bit upperHalf = index.get(2);
        Bit first = odd.nor(cs, secondPair);
        Bit last = odd.and(cs, secondPair);

        List<Num> children = new ArrayList<>(8);
        for (int child = 0; child < 8; child++) {
            boolean upper = child >= 4;
            List<Num> near = upper ? siblings.subList(4, 7) : siblings.subList(0, 3);
            Num inHalf = switch (child % 4) {
                case 0 -> pick(cs, first, near.get(0), node);
                case 1 -> pick(cs, secondPair, pick(cs, odd, near.get(0), node), near.get(1));
                case 2 -> pick(cs, secondPair, near.get(1), pick(cs, odd, node, near.get(2)));
                default -> pick(cs, last, near.get(2), node);
            };
            children.add(
                    upper
                            ? pick(cs, upperHalf, siblings.get(child - 1), inHalf)
                            : pick(cs, upperHalf, inHalf, siblings.get(child)));
        }
        return children;
    }

    private static Num pick(ConstraintSystem cs, Bit bit, Num ifClear, Num ifSet) {
        Num picked = Num.derive(cs, bit.value() ? ifSet.value() : ifClear.value());
        cs.constrain(rows -> rows.product(
                ifClear.sum().minus(ifSet.variable()), bit.sum(), ifClear.sum().minus(picked.variable())));
        return picked;
    }
}
