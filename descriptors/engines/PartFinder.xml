<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.context.part_finder.PartFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>PartFinder</name>
    <description>Splits each target into parts. Map it to the target view.

A mark's part extends back to the previous mark, or to the start of its sentence. Marks that precede their parts, as
in a list, extend forward instead. A target without marks is split into clauses.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.Target</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.TargetPart</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
