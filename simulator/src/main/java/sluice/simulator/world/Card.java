package sluice.simulator.world;

/** The hardware of one GPU machine, which stays the same across restarts. */
public final class Card {
    /** How many times longer than the plan's it takes to prove. */
    public double slowness = 1;
    /** Its sums for real circuits are wrong, although it passes the known-answer test. */
    public boolean lies;
    /** Its next proof never ends. */
    public boolean hangs;
}
