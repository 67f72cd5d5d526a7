/** Benchmarks, each with a main method that prints its table. */
@NullMarked
package com.example.benchmarks;

import org.jspecify.annotations.NullMarked;
