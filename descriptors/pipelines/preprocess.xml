<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>false</primitive>
  <delegateAnalysisEngineSpecifiers>
    <delegateAnalysisEngine key="segmenter">
      <import name="cas_pipeline.descriptors.engines.SpacySegmenter"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="tagger">
      <import name="cas_pipeline.descriptors.engines.SpacyTagger"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="lemmatizer">
      <import name="cas_pipeline.descriptors.engines.SpacyLemmatizer"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="parser">
      <import name="cas_pipeline.descriptors.engines.SpacyParser"/>
    </delegateAnalysisEngine>
    <delegateAnalysisEngine key="chunker">
      <import name="cas_pipeline.descriptors.engines.SpacyChunker"/>
    </delegateAnalysisEngine>
  </delegateAnalysisEngineSpecifiers>
  <analysisEngineMetaData>
    <name>preprocess</name>
    <description>DKPro's layers on one view: sentences, tokens, parts of speech, lemmas, dependencies and noun chunks.</description>
    <flowConstraints>
      <fixedFlow>
        <node>segmenter</node>
        <node>tagger</node>
        <node>lemmatizer</node>
        <node>parser</node>
        <node>chunker</node>
      </fixedFlow>
    </flowConstraints>
    <capabilities>
      <capability>
        <inputs/>
        <outputs>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Lemma</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
          <type allAnnotatorFeatures="true">de.tudarmstadt.ukp.dkpro.core.api.syntax.type.chunk.Chunk</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
