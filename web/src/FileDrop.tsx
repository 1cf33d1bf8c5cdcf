import type { ReactNode } from "react";

interface Props {
  label: string;
  multiple?: boolean;
  onFiles: (files: File[]) => void;
  children: ReactNode;
}

/** A place to drop files on, or to choose them. */
export function FileDrop({ label, multiple, onFiles, children }: Props): ReactNode {
  return (
    <label className="drop">
      {children}
      <input
        type="file"
        aria-label={label}
        multiple={multiple}
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files]);
          // Otherwise the same file could not be chosen again after it has changed.
          target.value = "";
        }}
      />
    </label>
  );
}
