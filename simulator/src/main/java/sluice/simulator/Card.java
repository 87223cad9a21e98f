package sluice.simulator;

/** The hardware of one GPU machine, which stays the same across restarts. */
final class Card {
    /** How many times longer than the plan's it takes to prove. */
    double slowness = 1;
    /** Its sums for real circuits are wrong, although it passes the known-answer test. */
    boolean lies;
    /** Its next proof never ends. */
    boolean hangs;
}
