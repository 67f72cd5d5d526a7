/** An application whose logins are in its database, and whose actuator still answers when the pool is empty. */
@NullMarked
package com.example.production;

import org.jspecify.annotations.NullMarked;
