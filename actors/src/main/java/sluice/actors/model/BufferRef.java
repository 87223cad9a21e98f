package sluice.actors.model;

/**
 * Names bulk data. Within {@code process} it is a handle on the bytes themselves, and elsewhere they are pulled from
 * the BulkTransfer at the address {@code courier}.
 */
public record BufferRef(String process, String courier, long id, long bytes) {}
