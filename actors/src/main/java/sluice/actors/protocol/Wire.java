package sluice.actors.protocol;

/** A record that may cross the network, as Jackson CBOR. */
public interface Wire {}
